//! Hands a file to the user of a browser, where a game cannot write to the disk.

use fyrox::core::{
    js_sys::encode_uri_component,
    wasm_bindgen::JsCast,
    web_sys::{window, HtmlElement},
};

/// Clicks a link to the text, which is the one way that every browser has. False if that fails.
pub fn offer(name: &str, text: &str) -> bool {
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
