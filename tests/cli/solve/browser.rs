//! Headless Chromium, driven with real keys and clicks through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::wait_until;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    calls: u64,
    session: Option<Value>,
    /// The address of everything that the page has asked for.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        // Chromium reads commands from descriptor 3, and answers on 4.
        const COMMAND: &str = "exec chromium --headless --no-sandbox --disable-gpu \
            --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
            --remote-debugging-pipe --user-data-dir=\"$0\" 3<&0 4>&1 >/dev/null 2>&1";
        let profile = TempDir::new().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", COMMAND]).arg(profile.path());
        let mut process = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, calls: 0, session: None, requests: vec![], _profile: profile };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let tab = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Network.enable", json!({}));
        browser
    }

    /// Fails on any error of the page's own script that comes before the reply.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium has ended, or is not installed");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(reply["method"] != "Runtime.exceptionThrown", "{reply}");
            self.requests.extend(reply["params"]["request"]["url"].as_str().map(str::to_owned));
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].take();
            }
        }
    }

    /// Shows `file` in a window of this width.
    pub fn open(&mut self, file: &Path, width: u32) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.requests.clear();
        self.eval("window.isOld = true");
        self.call("Page.navigate", json!({ "url": format!("file://{}", file.display()) }));
        self.wait_for("document.readyState === 'complete' && !window.isOld");
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let call = json!({ "expression": script, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", call);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    pub fn wait_for(&mut self, condition: &str) {
        let browser = std::cell::RefCell::new(self);
        wait_until(|| browser.borrow_mut().eval(condition) == true);
    }

    /// The text of each element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script =
            format!("[...document.querySelectorAll({selector:?})].map(it => it.textContent)");
        serde_json::from_value(self.eval(&script)).unwrap()
    }

    /// Presses a key such as `End` or `Shift+ArrowLeft`.
    pub fn press(&mut self, key: &str) {
        const SHIFT: u8 = 8;
        let (modifiers, key) = key.strip_prefix("Shift+").map_or((0, key), |key| (SHIFT, key));
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "modifiers": modifiers });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Clicks the middle of the first element that `selector` finds.
    pub fn click(&mut self, selector: &str) {
        let middle = self.eval(&format!(
            "{{ const it = document.querySelector({selector:?}); \
                it.scrollIntoView({{ block: 'center' }}); \
                const box = it.getBoundingClientRect(); \
                [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({
                "type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1,
            });
            self.call("Input.dispatchMouseEvent", event);
        }
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
