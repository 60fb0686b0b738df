//! The task page in a browser, worked with real keys and clicks.

use serde_json::{Value, json};

use crate::browser::{Browser, eventually};

/// WebDriver's codes for keys that type nothing.
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const TAB: &str = "\u{e004}";
const CONTROL: &str = "\u{e009}";

/// The middle of the row and column headers, in pixels from the sheet's edge.
const HEADER: u32 = 10;
const RIGHT_BUTTON: u32 = 2;

/// In pixels from the sheet's edge: the column of the prices for data, and the rows of a sheet with usual heights.
pub const DATA_COLUMN: u32 = 700;
pub const fn row(number: u32) -> u32 {
    10 + 20 * number
}

const NAME_BOX: &str = "#spreadsheet [data-u-comp=defined-name] input";
const CANVAS: &str = "#spreadsheet canvas[id^=univer-sheet-main-canvas]";

pub struct Sheet<'a>(pub &'a Browser);

impl<'a> Sheet<'a> {
    /// Waits for the task page that the browser is loading.
    pub fn of(browser: &'a Browser) -> Self {
        browser.expect("#saving[data-revision]", "All changes saved");
        Self(browser)
    }

    fn act(&self, kind: &str, actions: &[Value]) {
        self.0.command("actions", json!({ "actions": [{ "type": kind, "id": kind, "actions": actions }] }));
    }

    /// Types wherever the keyboard is.
    pub fn keys(&self, text: &str) {
        for key in text.chars() {
            self.act("key", &["keyDown", "keyUp"].map(|step| json!({ "type": step, "value": key })));
        }
    }

    pub fn control(&self, key: &str) {
        let steps = [("keyDown", CONTROL), ("keyDown", key), ("keyUp", key), ("keyUp", CONTROL)];
        self.act("key", &steps.map(|(step, key)| json!({ "type": step, "value": key })));
    }

    /// Clicks this far from the top left corner of the element that the script gives.
    fn click_at(&self, element: &str, [x, y]: [u32; 2], button: u32) {
        eventually(element, || self.0.evaluate(&format!("Boolean({element})")) == true);
        let corner = self.0.evaluate(&format!("{element}.getBoundingClientRect().toJSON()"));
        let [x, y] =
            [("x", x), ("y", y)].map(|(axis, offset)| corner[axis].as_f64().unwrap() as u32 + offset);
        let [down, up] = ["pointerDown", "pointerUp"].map(|step| json!({ "type": step, "button": button }));
        self.act("pointer", &[json!({ "type": "pointerMove", "x": x, "y": y }), down, up]);
    }

    /// Clicks the last thing on the page that has just these words, such as an entry of a menu.
    pub fn click_words(&self, within: &str, words: &str) {
        let (all, words) = (json!(format!("{within} *")), json!(words));
        let has_words = format!("[...e.childNodes].some(n => n.nodeValue?.trim() === {words})");
        let element =
            format!("[...document.querySelectorAll({all})].findLast(e => e.offsetWidth && {has_words})");
        // A menu slides into its place.
        let moves = "a => a.playState === 'running' && a.effect.getTiming().iterations !== Infinity";
        let is_in_front = "e.contains(document.elementFromPoint(e.getBoundingClientRect().x + 4, e.getBoundingClientRect().y + 6))";
        let is_settled =
            format!("[{element}].some(e => e && {is_in_front}) && !document.getAnimations().some({moves})");
        eventually(&element, || self.0.evaluate(&is_settled) == true);
        self.click_at(&element, [4, 6], 0);
    }

    /// Clicks this many pixels from the sheet's top left corner.
    pub fn click_sheet(&self, place: [u32; 2]) {
        self.click_at(&format!("document.querySelector('{CANVAS}')"), place, 0);
    }

    pub fn tab(&self, name: &str) {
        self.click_words("#spreadsheet", name);
        self.0.expect("#spreadsheet [role=tab][aria-selected=true]", name);
    }

    /// Selects a cell or a range by the name box.
    pub fn select(&self, cells: &str) {
        self.0.click(NAME_BOX);
        self.control("a");
        self.keys(&format!("{cells}{ENTER}"));
        eventually("the sheet has the keyboard", || {
            self.0.evaluate("document.activeElement.isContentEditable") == true
        });
    }

    fn revision(&self, selector: &str) -> u32 {
        let text = self.0.evaluate(&format!("document.querySelector('{selector}')?.dataset.revision ?? '0'"));
        text.as_str().unwrap().parse().unwrap()
    }

    /// Does something that changes the workbook, and waits until that is saved.
    pub fn edit(&self, change: impl FnOnce()) {
        let before = self.revision("#saving");
        change();
        eventually("the edit is saved", || self.revision("#saving") > before);
    }

    pub fn enter(&self, cell: &str, text: &str) {
        self.select(cell);
        self.edit(|| self.keys(&format!("{text}{ENTER}")));
    }

    /// Chooses an entry in the menu of the column header that is this many pixels from the sheet's left edge.
    pub fn column_menu(&self, x: u32, entry: &str) {
        self.click_at(&format!("document.querySelector('{CANVAS}')"), [x, HEADER], RIGHT_BUTTON);
        self.edit(|| self.click_words("body", entry));
    }

    /// Like [`Self::column_menu`], from the top edge.
    pub fn row_menu(&self, y: u32, entry: &str) {
        self.click_at(&format!("document.querySelector('{CANVAS}')"), [HEADER, y], RIGHT_BUTTON);
        self.edit(|| self.click_words("body", entry));
    }

    /// The text of the list, once it is that of the last edit.
    pub fn findings(&self) -> String {
        self.0.expect("#list[data-revision] h2", "");
        eventually("the findings are current", || self.revision("#list") == self.revision("#saving"));
        self.0.evaluate("document.getElementById('list').textContent").as_str().unwrap().to_owned()
    }

    pub fn hand_in(&self) {
        self.0.click(".hand-in summary");
        self.0.click("form[data-hand-in] button");
        eventually("the task is left", || {
            self.0.evaluate("document.querySelector('.hand-in[open]') === null") == true
        });
    }
}
