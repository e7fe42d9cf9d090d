//! Calls the page's global functions, and converts their values.

use fyrox::core::{
    algebra::{SVector, Vector3},
    js_sys::{self, Array, Function, Object, Reflect},
    wasm_bindgen::{JsCast, JsValue},
};

/// `undefined` if there is no such property.
pub fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn function(name: &str) -> Option<Function> {
    get(&js_sys::global(), name).dyn_into().ok()
}

/// `None` if the page has no such function, or it throws. Neither may stop the game.
pub fn call(name: &str, arguments: &[JsValue]) -> Option<JsValue> {
    let arguments = Array::from_iter(arguments);
    function(name)?.apply(&JsValue::NULL, &arguments).ok()
}

pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let fields = fields.into_iter();
    let entries = fields.map(|(name, value)| Array::of2(&name.into(), &value));
    Object::from_entries(&Array::from_iter(entries)).map_or(JsValue::NULL, Into::into)
}

pub fn array(vector: Vector3<f32>) -> JsValue {
    Array::from_iter(vector.iter().copied().map(JsValue::from)).into()
}

/// `None` unless `array` holds that many numbers.
pub fn vector<const N: usize>(array: &JsValue) -> Option<SVector<f32, N>> {
    let items = array.dyn_ref::<Array>()?.iter();
    let numbers: Option<Vec<_>> = items.map(|item| Some(item.as_f64()? as f32)).collect();
    <[f32; N]>::try_from(numbers?).ok().map(Into::into)
}
