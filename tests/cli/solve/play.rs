//! `play.html` and `animation.svg`.

use npuz::Visit;
use npuz::domain::{Problem, Referee, Solution};
use npuz_agreement::Conclusion;
use npuz_core::domain::replay;
use npuz_record::Row;
use npuz_report::{Play, Search};
use serde_json::{Value, json};

use super::browser::Browser;
use super::domains::with_yard;
use super::{HARDEST, traced};
use crate::program::Sandbox;

/// The data that the page's script draws from.
pub fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script").unwrap().0).unwrap()
}

#[test]
fn the_page_holds_a_stated_number_of_expansions_with_the_sizes_of_the_lists() {
    let sandbox = Sandbox::new();
    sandbox.npuz(&format!("solve {HARDEST} -s bfs --figures out")).exits(0);
    let data = data(&sandbox.read("out/play.html"));
    let column = |name: &str| data["searches"][0][name].as_array().unwrap();
    assert_eq!([column("g").len(), column("open").len()], [2000; 2]);
    assert_eq!(data["mostExpansions"], 2000);
    // The blank begins on an edge, with three moves, and the first of them is to the middle.
    assert_eq!(column("open")[..3], [0, 2, 4]);
    assert_eq!(column("closed")[..3], [1, 2, 3]);
}

#[test]
fn the_animation_in_the_readme_is_what_the_program_draws() {
    let sandbox = Sandbox::new();
    sandbox.npuz(&format!("solve {HARDEST} --figures out")).exits(0);
    assert_eq!(sandbox.read("out/animation.svg"), include_str!("../../../docs/animation.svg"));
}

#[test]
fn the_animation_slides_each_tile_to_its_home() {
    let sandbox = Sandbox::new();
    sandbox.npuz("solve '0 1 3 2' --figures out").exits(0);
    let svg = sandbox.read("out/animation.svg");
    let places = svg.split(" values=\"").skip(1).map(|rest| {
        let mut places: Vec<&str> = rest.split('"').next().unwrap().split(';').collect();
        places.dedup();
        places.join(" to ")
    });
    assert_eq!(Vec::from_iter(places), ["120 0 to 0 0", "120 120 to 120 0", "0 120"]);
}

const MARKUP: &str = "</script><!--<script><img/src=x/onerror=alert(1)>&amp;";

/// A domain with no picture, whose every word is markup. Its one move leads to the goal.
#[derive(Debug)]
struct Words;

struct WordsReferee(String);

impl Problem for Words {
    fn domain(&self) -> &str {
        MARKUP
    }

    fn shape(&self) -> String {
        "</title>".into()
    }

    fn start(&self) -> String {
        format!("from {MARKUP}")
    }

    fn goal(&self) -> String {
        format!("to {MARKUP}")
    }

    fn referee(&self) -> Box<dyn Referee + '_> {
        Box::new(WordsReferee(self.start()))
    }

    fn has_unit_costs(&self) -> bool {
        true
    }
}

impl Referee for WordsReferee {
    fn play(&mut self, _: &str) -> Result<f64, String> {
        self.0 = Words.goal();
        Ok(1.0)
    }

    fn state(&self) -> String {
        self.0.clone()
    }

    fn moves(&self) -> Vec<String> {
        vec![MARKUP.into()]
    }
}

/// Writes the page of [`Words`] into `out`.
fn play_words(sandbox: &Sandbox) {
    let row = &Row { solver: MARKUP.into(), note: Some(MARKUP.into()), ..Row::default() };
    let replay = replay(&Words, MARKUP).unwrap();
    let conclusion = Conclusion::Path { row, moves: MARKUP, replay, is_optimal: true };
    let visits = vec![Visit::new(Words.start(), Some(MARKUP.into()), 0.0, None)];
    let ending = Ok(Some(Solution { moves: MARKUP.into(), cost: None }));
    let searches = vec![Search { row, layers: &[], visits, ending }];
    let play = Play { problem: &Words, conclusion, moves_mean: None, searches };
    play.save_in(&sandbox.path("out"), Default::default(), &[]).unwrap();
}

#[test]
fn a_domains_words_cannot_become_markup() {
    let sandbox = Sandbox::new();
    play_words(&sandbox);
    for name in ["play.html", "solution.svg"] {
        let text = sandbox.read(&format!("out/{name}"));
        assert!(!text.contains("<img") && !text.contains("<!--"), "{name}");
    }
    assert_eq!(data(&sandbox.read("out/play.html"))["searches"][0]["name"], MARKUP);
}

/// Opens the page narrow and wide, and sees that it fits and needs no other file.
fn in_browser(sandbox: &Sandbox, check: impl Fn(&mut Browser)) {
    let mut browser = Browser::start();
    for width in [340, 1280] {
        browser.open(&sandbox.path("out/play.html"), width);
        check(&mut browser);
        let overflow =
            "document.documentElement.scrollWidth - document.documentElement.clientWidth";
        assert_eq!(browser.eval(overflow), 0, "at a width of {width}");
        browser.requests.retain(|address| !address.starts_with("data:"));
        assert_eq!(browser.requests.len(), 1, "{:?}", browser.requests);
    }
}

/// The 3x3 board in `figure` as the eye reads it, once its tiles have come to rest.
fn board(browser: &mut Browser, figure: &str) -> String {
    browser.wait_for("document.getAnimations().length === 0");
    let cells = browser.eval(&format!(
        "{{ const stage = document.querySelector('{figure} .stage'), cells = Array(9).fill('.'); \
            const whole = stage.getBoundingClientRect(); \
            for (const tile of stage.querySelectorAll('.piece')) {{ \
              const box = tile.getBoundingClientRect(); \
              const place = (side) => Math.round(3 * (box[side] - whole[side]) / whole.width); \
              cells[3 * place('top') + place('left')] = tile.textContent; \
            }} \
            cells.join('') }}"
    ));
    cells.as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs Chromium"]
fn browser_buttons_keys_and_the_scrubber_move_the_board_and_the_searches() {
    let sandbox = Sandbox::new();
    sandbox.npuz("solve 102754863 -s astar -s bfs --figures out").exits(0);
    let steps = sandbox.npuz("solve 102754863 -s astar --json").stdout;
    let moves = serde_json::from_str::<Value>(&steps).unwrap()["moves"].take();
    let after = |count: usize| {
        let start = npuz::Board::new("3x3".parse().unwrap(), [1, 0, 2, 7, 5, 4, 8, 6, 3]).unwrap();
        let moves: npuz::Moves = moves.as_str().unwrap()[..count].parse().unwrap();
        start.after_all(&moves).unwrap().to_string().replace(' ', "").replace('0', ".")
    };
    let [astar, bfs] = ["astar", "bfs"].map(|spec| traced(&format!("102754863 -s {spec}")));
    in_browser(&sandbox, |browser| {
        for (action, step) in [
            ("ArrowLeft", 0),
            ("ArrowRight", 1),
            ("#solution .next", 2),
            ("#solution .back", 1),
            ("End", 11),
            ("Shift+ArrowLeft", 1),
            ("#solution .last", 11),
            ("Home", 0),
            ("#solution input", 6),
            ("ArrowRight", 7),
            ("#solution .first", 0),
        ] {
            if action.starts_with('#') {
                browser.click(action)
            } else {
                browser.press(action)
            }
            // The middle of the scrubber lies between two steps.
            if action.ends_with("input") && browser.texts("#solution output") == ["5 of 11"] {
                browser.press("ArrowRight");
            }
            assert_eq!(board(browser, "#now"), after(step), "{action}");
            assert_eq!(browser.texts("#solution output"), [format!("{step} of 11")]);
        }

        browser.eval("document.querySelector('#solution select').value = 1");
        browser.press(" ");
        browser.wait_for("document.querySelector('#solution input').value > 0");
        assert_eq!(browser.texts("#solution .play"), ["Pause"]);
        browser.press(" ");
        assert_eq!(browser.texts("#solution .play"), ["Play"]);
        browser.eval("document.querySelector('#solution select').value = 100");
        browser.click("#solution .play");
        browser.wait_for("document.querySelector('#solution .play').textContent === 'Play'");
        assert_eq!(board(browser, "#now"), "12345678.");

        // The keys follow the click to the searches, which show what `--trace` prints.
        browser.click("#searches .next");
        browser.press("Shift+ArrowRight");
        for (panel, trace) in [("article:first-child", &astar), ("article:last-child", &bfs)] {
            let expected: Vec<&str> = trace[11].split(' ').collect();
            let numbers = browser.texts(&format!("{panel} dd")).join(" ").replace('–', "-");
            assert!(numbers.starts_with(&expected[2..5].join(" ")), "{numbers}: {expected:?}");
            assert!(numbers.ends_with(" 12"), "{numbers}");
            assert_eq!(board(browser, panel), expected[5..].concat().replace('/', ""));
        }
        assert_eq!(browser.texts("#solution output"), ["11 of 11"]);
        let tops =
            "new Set([...document.querySelectorAll('article')].map(it => it.offsetTop)).size";
        assert_eq!(browser.eval(tops), 1, "the searches are side by side");
    });
}

#[test]
#[ignore = "needs Chromium"]
fn browser_a_map_shows_the_cells_that_have_been_expanded() {
    let sandbox = with_yard();
    sandbox
        .npuz("solve --domain grid --shape yard.map '0 0' '4 0' -s dijkstra --figures out")
        .exits(0);
    // The colour near each cell's corner, which no trail or marker covers.
    const CELLS: &str = "{ const map = document.querySelector('article canvas'), side = map.width / 7; \
        const letters = { 85: '#', 159: 'o', 255: '.' }; \
        const red = (x, y) => map.getContext('2d').getImageData(x * side + 2, y * side + 2, 1, 1).data[0]; \
        [0, 1, 2].map(y => [0, 1, 2, 3, 4, 5, 6].map(x => letters[red(x, y)] ?? 'o').join('')) }";
    in_browser(&sandbox, |browser| {
        for _ in 1..6 {
            browser.click("#searches .next");
        }
        assert_eq!(browser.eval(CELLS), json!(["oo#..#.", "oo#..##", "oo....."]));
        browser.press("Home");
        assert_eq!(browser.eval(CELLS), json!(["o.#..#.", "..#..##", "......."]));
    });
}

#[test]
#[ignore = "needs Chromium"]
fn browser_states_with_no_picture_are_shown_as_text() {
    let sandbox = Sandbox::new();
    play_words(&sandbox);
    in_browser(&sandbox, |browser| {
        browser.press("End");
        assert_eq!(browser.texts("pre"), [Words.goal(), Words.goal(), Words.start()]);
        assert_eq!(browser.texts("h1, h3"), [&format!("{MARKUP} </title>"), MARKUP]);
        assert_eq!(browser.eval("document.images.length"), 0);
    });
}
