//! Reads any accessor as floats, be it quantized, sparse or interleaved.

use crate::import::{
    limits::{damaged, Budget},
    Cause,
};
use gltf::accessor::{DataType, Item, Iter};
use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::Arc};

pub struct Accessors<'a> {
    buffers: &'a [Arc<[u8]>],
    pub budget: &'a Budget,
    /// The primitives of a VRM's mesh all share its vertices, and a clip's channels their times.
    known: RefCell<HashMap<usize, Rc<[f32]>>>,
}

impl<'a> Accessors<'a> {
    pub fn new(buffers: &'a [Arc<[u8]>], budget: &'a Budget) -> Self {
        Self {
            buffers,
            budget,
            known: RefCell::default(),
        }
    }

    /// All the components, of items that must have `width` each. Indices are exact up to 16 million.
    pub fn read(&self, accessor: &gltf::Accessor, width: usize) -> Result<Rc<[f32]>, Cause> {
        if accessor.dimensions().multiplicity() != width {
            return Err(damaged("its data is of the wrong type"));
        }
        if let Some(known) = self.known.borrow().get(&accessor.index()) {
            return Ok(known.clone());
        }
        self.budget.spend(accessor.count(), width)?;
        let is_stored = accessor.view().is_some() || accessor.sparse().is_some();
        let values = if is_stored && accessor.count() > 0 {
            let values = self.decode(accessor, width);
            let values = values.filter(|values| values.len() == accessor.count() * width);
            values.ok_or_else(|| damaged("its data is cut short"))?
        } else {
            vec![0.0; accessor.count() * width]
        };
        let values = Rc::<[f32]>::from(values);
        self.known
            .borrow_mut()
            .insert(accessor.index(), values.clone());
        Ok(values)
    }

    fn decode(&self, accessor: &gltf::Accessor, width: usize) -> Option<Vec<f32>> {
        // `gltf` panics at these.
        let stride = accessor.view().and_then(|view| view.stride());
        if stride.is_some_and(|stride| stride < accessor.size())
            || accessor.sparse().is_some_and(|sparse| sparse.count() == 0)
        {
            return None;
        }
        let (mut values, largest) = match accessor.data_type() {
            DataType::I8 => (self.components::<i8>(accessor, width)?, i8::MAX.into()),
            DataType::U8 => (self.components::<u8>(accessor, width)?, u8::MAX.into()),
            DataType::I16 => (self.components::<i16>(accessor, width)?, i16::MAX.into()),
            DataType::U16 => (self.components::<u16>(accessor, width)?, u16::MAX.into()),
            DataType::U32 => return self.components::<u32>(accessor, width),
            DataType::F32 => return self.components::<f32>(accessor, width),
        };
        let largest: f32 = largest;
        if accessor.normalized() {
            for value in &mut values {
                *value = (*value / largest).max(-1.0);
            }
        }
        Some(values)
    }

    fn components<T>(&self, accessor: &gltf::Accessor, width: usize) -> Option<Vec<f32>>
    where
        T: Item + Copy + Into<f64>,
    {
        let components = match width {
            1 => self.items::<T>(accessor)?,
            2 => self.items::<[T; 2]>(accessor)?.into_flattened(),
            3 => self.items::<[T; 3]>(accessor)?.into_flattened(),
            4 => self.items::<[T; 4]>(accessor)?.into_flattened(),
            _ => self
                .items::<[[T; 4]; 4]>(accessor)?
                .into_flattened()
                .into_flattened(),
        };
        Some(components.into_iter().map(|x| x.into() as f32).collect())
    }

    fn items<T: Item>(&self, accessor: &gltf::Accessor) -> Option<Vec<T>> {
        let bytes = |buffer: gltf::Buffer| self.buffers.get(buffer.index()).map(|bytes| &**bytes);
        let mut items = Vec::with_capacity(accessor.count());
        // Not `collect`: a damaged sparse accessor misjudges its own length.
        for item in Iter::new(accessor.clone(), bytes)?.take(accessor.count()) {
            items.push(item);
        }
        Some(items)
    }
}
