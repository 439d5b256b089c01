//! What each part of an output states: a state, some moves, a number, or that there is no solution.
//!
//! A line is a series of *phrases*. Each has a label of words, and then values, which are numbers or
//! moves. `Length: 3, nodes expanded: 17` has two. The label alone decides what the values are, and a
//! phrase whose label says nothing about the answer is passed over.

use npuz_core::domain::Problem;
use npuz_corpus::printed_states;

use super::tokens::{MoveNames, Token, is_digits};
use super::vocabulary::{self, begins_like, is_commentary, is_in, is_known};

/// The statements of an output, each kind in the order of its printing.
#[derive(Default)]
pub struct Statements<'a> {
    pub states: Vec<State>,
    pub moves: Vec<Moves>,
    pub numbers: Vec<Number<'a>>,
    /// The last line that says that there is no solution.
    pub denial: Option<&'a str>,
    /// Whether moves or states were printed after that line.
    pub goes_on_after_denial: bool,
    /// Whether it has a line that could be a path of no moves, such as `Moves:`.
    pub has_empty_line: bool,
}

pub struct State {
    pub state: String,
    /// Whether the words before it call it the goal.
    pub is_called_goal: bool,
    /// The place in `numbers` of a number that stands alone just before it.
    heading: Option<usize>,
}

pub struct Moves {
    pub words: Vec<String>,
    pub look: Look,
    /// Whether it is one step of a path, and not a whole one.
    pub is_step: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// Names such as `Up` or `F3`, with no label or one that speaks of moves.
    Names,
    /// The same under another label, as in `Camino: RDR`.
    NamesUnderOtherLabel,
    /// Numbers in brackets, or under a label that speaks of moves.
    Numbers,
    /// Numbers on a line of their own.
    BareNumbers,
}

#[derive(Clone)]
pub struct Number<'a> {
    pub text: String,
    pub value: f64,
    pub measure: Measure,
    pub label: String,
    pub line: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// It has its line to itself.
    Alone,
    /// `Path length: 3`, which may count moves or add up their costs.
    Length,
    Cost,
    /// `3 moves`, or `Number of moves: 3`.
    Count,
    /// `Moves: 3`, which may be a path of one move where moves are numbers.
    CountOrMove,
    /// `Depth: 3`, which may be the depth of the search.
    Depth,
}

#[derive(Default)]
struct Phrase<'t> {
    label: Vec<&'t str>,
    /// Where the last part of the label begins: `Move` in `Step 1: Move Up`.
    last_part: usize,
    has_colon: bool,
    has_counter: bool,
    is_list: bool,
    values: Vec<&'t Token>,
}

impl<'a> Statements<'a> {
    pub fn of(problem: &dyn Problem, names: &MoveNames, output: &'a str) -> Self {
        let mut statements = Self::default();
        let mut from = 0;
        for printed in printed_states(problem, output) {
            let before = &output[from..printed.span.start.max(from)];
            from = printed.span.end;
            statements.add_lines(names, before);
            statements.add_state(printed.state, before);
        }
        statements.add_lines(names, &output[from..]);
        statements.forget_headings(problem);
        // Among other output, these are what a program prints by accident, such as a root's move.
        if is_in("no none null false", &output.trim().to_lowercase()) {
            statements.denial = Some(output);
        }
        statements
    }

    /// Adds a state, unless it is an example in a prompt, or its caption says that the search is
    /// looking at it.
    fn add_state(&mut self, state: String, before: &str) {
        let line = before.lines().rfind(|line| line.contains(char::is_alphanumeric)).unwrap_or("");
        let caption = line.to_lowercase();
        let has =
            |list| caption.split(|c: char| !c.is_alphabetic()).any(|it| begins_like(list, it));
        // `Expanding g = 3` is a caption, but `Expanded: 17` is a statistic.
        let is_statistic = has("nodes states")
            || (has("expanded explored visited generated") && line.contains(char::is_numeric));
        let is_in_prompt = has(vocabulary::PROMPTS)
            && before.ends_with(line)
            && !line.trim_end_matches([' ', '[', '(']).ends_with([':', '?', '>']);
        let awaits_example = before.ends_with(line) || !line.contains(char::is_numeric);
        let is_example =
            is_in_prompt || (awaits_example && (has("example sample") || caption.contains("e.g")));
        if is_example || (has(vocabulary::SEARCHING) && !is_statistic) {
            return;
        }
        let is_heading = |last: &usize| {
            let number = &self.numbers[*last];
            number.measure == Measure::Alone && std::ptr::eq(number.line, line)
        };
        let heading = self.numbers.len().checked_sub(1).filter(is_heading);
        self.states.push(State { state, is_called_goal: has("goal target final end"), heading });
        self.goes_on_after_denial = true;
    }

    /// A number above every state is its size or the number of its step. Above a lone start it is the size
    /// only if it has that value and the output could do without it.
    fn forget_headings(&mut self, problem: &dyn Problem) {
        let is_size = |place: usize| {
            let has_other_answer = self.numbers.len() > 1
                || !self.moves.is_empty()
                || self.denial.is_some()
                || problem.start() == problem.goal();
            has_other_answer
                && problem.shape().starts_with(&format!("{}x", self.numbers[place].text))
        };
        let are_headings = match &self.states[..] {
            [] => false,
            [only] => only.state == problem.start() && only.heading.is_some_and(is_size),
            [_, later @ ..] => later.iter().all(|it| it.heading.is_some()),
        };
        if are_headings {
            for place in self.states.iter().rev().filter_map(|state| state.heading) {
                self.numbers.remove(place);
            }
        }
    }

    fn add_lines(&mut self, names: &MoveNames, text: &'a str) {
        // A line such as `Nodes expanded:` or `Length:` is the label of the next line's values.
        let mut heading = Vec::new();
        for line in text.lines() {
            let mut tokens = names.tokens(line);
            let words = tokens.iter().filter_map(|token| match token {
                Token::Word(word) => Some(word.as_str()),
                _ => None,
            });
            let words: Vec<&str> = words.collect();
            let has_values = tokens.iter().any(is_value);
            self.has_empty_line |= !has_values && words.iter().all(|word| is_known(word));
            self.has_empty_line |= words.contains(&"already");
            if !has_values && line.trim_end().ends_with("[]") {
                let is_about_path =
                    |it: &&str| is_in(vocabulary::PATHS, it) || is_in(vocabulary::UNITS, it);
                let is_path =
                    words.iter().any(is_about_path) && words.iter().all(|it| is_known(it));
                if is_path || words.is_empty() {
                    self.moves.push(Moves { words: Vec::new(), look: Look::Names, is_step: false });
                }
            }
            if vocabulary::denies(&words) {
                (self.denial, self.goes_on_after_denial) = (Some(line), false);
            }
            let is_heading = !has_values
                && tokens.last() == Some(&Token::Colon)
                && words.iter().any(|word| is_commentary(word) || is_measure(word));
            if is_heading {
                heading = tokens;
                continue;
            } else if words.is_empty() && has_values {
                tokens.splice(..0, heading.drain(..));
            } else if !tokens.is_empty() {
                heading.clear();
            }
            self.take_counted_units(&mut tokens, line);
            let is_bare = tokens.iter().all(|it| !matches!(it, Token::Word(_)));
            for phrase in phrases(&tokens) {
                self.add_phrase(names, &phrase, is_bare, line);
            }
        }
    }

    /// Finds lengths such as `3 moves`, and leaves the word `path` in their place as the label of
    /// any moves that follow.
    fn take_counted_units(&mut self, tokens: &mut Vec<Token>, line: &'a str) {
        let mut at = 0;
        while at + 1 < tokens.len() {
            let [Token::Number(number), Token::Word(unit), after @ ..] = &tokens[at..] else {
                at += 1;
                continue;
            };
            let is_unit =
                is_in(vocabulary::UNITS, unit) || is_in(vocabulary::UNITS, &format!("{unit}s"));
            let is_odd =
                |token: Option<&Token>| matches!(token, Some(Token::Word(it)) if !is_known(it));
            let mut before =
                tokens[..at].iter().rev().take_while(|it| **it != Token::Pause).take(3);
            let previous = before.clone().next();
            // In `Nodes: 17 Moves: 3` the unit is the next label.
            let is_label = previous == Some(&Token::Colon) && after.first() == Some(&Token::Colon);
            if is_unit && matches!(after.first(), Some(Token::Move(_))) {
                // As in `Tile 5 moves left`.
                tokens.remove(at + 1);
            } else if is_unit
                && !(is_label || is_odd(previous) || is_odd(after.first()))
                && !before.any(|it| matches!(it, Token::Word(word) if is_commentary(word)))
            {
                self.add_number(number, Measure::Count, &[unit], line);
                let label = match after.first() {
                    Some(Token::Colon) => Token::Word("path".to_owned()),
                    _ => Token::Parenthesis,
                };
                tokens[at..at + 2].clone_from_slice(&[Token::Pause, label]);
                // What follows the colon is a path even if it has one move.
                if tokens.get(at + 2) == Some(&Token::Colon) && tokens.len() > at + 3 {
                    tokens.insert(at + 3, Token::List);
                }
            }
            at += 1;
        }
    }

    fn add_phrase(&mut self, names: &MoveNames, phrase: &Phrase, is_bare: bool, line: &'a str) {
        let label = &phrase.label[phrase.last_part..];
        let has = |list| label.iter().any(|word| is_in(list, word));
        let is_about_answer = label.iter().all(|word| is_known(word));
        let is_about_path = has(vocabulary::PATHS) || has(vocabulary::UNITS);
        if phrase.label.iter().any(|word| is_commentary(word)) {
            return;
        }
        let (mut words, mut named) = (Vec::new(), 0);
        for value in &phrase.values {
            let (Token::Number(text) | Token::Move(text)) = value else { continue };
            if matches!(value, Token::Move(_)) {
                named += names.count_in(text).unwrap_or(1);
            }
            words.push(text.clone());
        }
        let (look, is_step) = if named > 0 {
            let look = match (is_about_answer, phrase.has_colon) {
                (true, _) => Look::Names,
                (false, true) => Look::NamesUnderOtherLabel,
                (false, false) => return,
            };
            // In `Move 0 up`, the blank is the piece that moves.
            words.retain(|word| word != "0");
            (look, named == 1 && (phrase.has_counter || !(is_about_path || phrase.is_list)))
        } else if !is_about_answer {
            return;
        } else if let Some(measure) = measure(label) {
            if let [only] = &words[..] {
                self.add_number(only, measure, label, line);
            }
            return;
        } else if let ([only], false) = (&words[..], phrase.is_list) {
            if is_about_path && (phrase.has_colon || has(vocabulary::UNITS) || has("is was")) {
                return self.add_number(only, Measure::CountOrMove, label, line);
            } else if is_bare && !phrase.has_counter {
                return self.add_number(only, Measure::Alone, label, line);
            } else if !(has(vocabulary::VERBS) || phrase.has_counter) {
                return;
            }
            (Look::Numbers, true)
        } else if is_about_path || has(vocabulary::VERBS) || (is_bare && phrase.is_list) {
            (Look::Numbers, false)
        } else if is_bare {
            (Look::BareNumbers, false)
        } else {
            return;
        };
        let can_be_moves = names.can_be_numbers() && words.iter().all(|word| is_digits(word));
        if named > 0 || can_be_moves {
            self.goes_on_after_denial = true;
            self.moves.push(Moves { words, look, is_step });
        }
    }

    fn add_number(&mut self, text: &str, measure: Measure, label: &[&str], line: &'a str) {
        match text.parse() {
            Ok(-1.0) => (self.denial, self.goes_on_after_denial) = (Some(line), false),
            Ok(value) if f64::is_finite(value) => {
                let (text, label) = (text.to_owned(), label.join(" "));
                self.numbers.push(Number { text, value, measure, label, line });
            }
            _ => {}
        }
    }
}

fn is_value(token: &Token) -> bool {
    matches!(token, Token::Number(_) | Token::Move(_))
}

fn is_measure(word: &str) -> bool {
    is_in(vocabulary::LENGTHS, word) || is_in(vocabulary::COSTS, word) || word == "number"
}

/// What a number under this label measures, if the label leaves no doubt that it is no move.
fn measure(label: &[&str]) -> Option<Measure> {
    let has = |list| label.iter().any(|word| is_in(list, word));
    let is_counted = has(vocabulary::UNITS) || (has("move step flip") && has("count total"));
    // `Initial cost` is a heuristic's value, unlike `Cost from the initial state`.
    if label.windows(2).any(|it| is_in("initial start", it[0]) && is_measure(it[1])) {
        None
    } else if has(vocabulary::COSTS) {
        Some(Measure::Cost)
    } else if has(vocabulary::COUNTS) && is_counted {
        Some(Measure::Count)
    } else if has(vocabulary::LENGTHS) || (has("depth") && has("solution goal solved")) {
        Some(Measure::Length)
    } else {
        has("depth").then_some(Measure::Depth)
    }
}

/// The phrases of a line that have values. One whose values run on into other
/// words, as in `Path found in 3 ms`, is left out.
fn phrases(tokens: &[Token]) -> Vec<Phrase<'_>> {
    let (mut phrases, mut phrase) = (Vec::new(), Phrase::default());
    // How many of the phrase's values come before its last pause.
    let mut settled = 0;
    for (at, token) in tokens.iter().enumerate() {
        let ends_values = matches!(token, Token::Word(_) | Token::Colon | Token::Counter);
        if ends_values && !phrase.values.is_empty() {
            let words = tokens[at..].iter().map_while(|token| match token {
                Token::Word(word) => Some(word),
                _ => None,
            });
            let is_next_label = tokens.get(at + words.clone().count()) == Some(&Token::Colon);
            if !is_next_label && !words.into_iter().all(|word| is_known(word)) {
                phrase.values.truncate(settled);
            }
            let ended = std::mem::take(&mut phrase);
            phrases.extend((!ended.values.is_empty()).then_some(ended));
            settled = 0;
        }
        match token {
            Token::Word(word) => {
                if at > 0 && tokens[at - 1] == Token::Colon {
                    phrase.last_part = phrase.label.len();
                }
                phrase.label.push(word);
                phrase.is_list = false;
            }
            Token::Number(_) | Token::Move(_) => phrase.values.push(token),
            Token::Counter => phrase.has_counter = true,
            Token::Colon => phrase.has_colon = true,
            Token::List => phrase.is_list = true,
            // A tab may stand between a label and its value, so only a word begins a new label.
            Token::Pause
                if phrase.values.is_empty()
                    && matches!(tokens.get(at + 1), Some(Token::Word(_))) =>
            {
                phrase = Phrase::default();
            }
            Token::Pause | Token::Parenthesis => settled = phrase.values.len(),
        }
    }
    phrases.extend((!phrase.values.is_empty()).then_some(phrase));
    phrases
}
