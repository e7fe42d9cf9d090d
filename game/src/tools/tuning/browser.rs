//! Exchanges files with the user of a browser, where a game cannot reach the disk.

use fyrox::core::{
    js_sys::{encode_uri_component, global, Array, Function, Reflect},
    wasm_bindgen::{JsCast, JsValue},
    web_sys::{window, HtmlElement},
};

/// Bytes of a chosen file that are read. In any encoding that is more than a preset may have.
const MOST_READ: u32 = 4_000_000;
/// A `FileReader`'s `readyState` once it has succeeded or failed.
const DONE: f64 = 2.0;

/// Clicks a link to the text, which is the one way that every browser has. False if that fails.
pub fn download(name: &str, text: &str) -> bool {
    let Some(link) = link_to(name, text) else {
        return false;
    };
    link.click();
    true
}

fn link_to(name: &str, text: &str) -> Option<HtmlElement> {
    let link = window()?.document()?.create_element("a").ok()?;
    let text = encode_uri_component(text);
    // As plain text, the file would get `.txt` added to its name.
    let address = format!("data:application/octet-stream,{text}");
    link.set_attribute("href", &address).ok()?;
    link.set_attribute("download", name).ok()?;
    link.dyn_into().ok()
}

/// The browser's dialog for choosing a file, and then the reading of that file.
///
/// The engine's `web-sys` has no bindings for files, so they are used by name.
#[derive(Debug)]
pub struct Upload {
    input: HtmlElement,
    reader: Option<JsValue>,
}

pub struct ChosenFile {
    pub name: String,
    /// `None` if it could not be read.
    pub text: Option<String>,
}

impl Upload {
    /// Opens the dialog. A browser allows that only soon after a click.
    pub fn ask() -> Option<Self> {
        let input = window()?.document()?.create_element("input").ok()?;
        input.set_attribute("type", "file").ok()?;
        input.set_attribute("accept", ".ron").ok()?;
        let input: HtmlElement = input.dyn_into().ok()?;
        input.click();
        Some(Self {
            input,
            reader: None,
        })
    }

    /// `None` until a file has been chosen and read, and so for ever if the dialog is cancelled.
    pub fn poll(&mut self) -> Option<ChosenFile> {
        let file = property(&property(&self.input, "files")?, "0")?;
        if self.reader.is_none() {
            self.reader = start_reading(&file);
        }
        let reader = self.reader.as_ref()?;
        if property(reader, "readyState")?.as_f64() != Some(DONE) {
            return None;
        }
        Some(ChosenFile {
            name: property(&file, "name")?.as_string()?,
            text: property(reader, "result").and_then(|text| text.as_string()),
        })
    }
}

/// The reader follows a byte order mark, as reading from the disk does.
fn start_reading(file: &JsValue) -> Option<JsValue> {
    let start = call(file, "slice", &[0.into(), MOST_READ.into()])?;
    let class: Function = property(&global(), "FileReader")?.dyn_into().ok()?;
    let reader = Reflect::construct(&class, &Array::new()).ok()?;
    call(&reader, "readAsText", &[start])?;
    Some(reader)
}

fn property(object: &JsValue, name: &str) -> Option<JsValue> {
    let value = Reflect::get(object, &name.into()).ok()?;
    (!value.is_undefined()).then_some(value)
}

fn call(object: &JsValue, method: &str, arguments: &[JsValue]) -> Option<JsValue> {
    let method: Function = property(object, method)?.dyn_into().ok()?;
    method.apply(object, &Array::from_iter(arguments)).ok()
}
