//! The dialog's lists of clips, and which clip the pointer is on.

use super::{label, part::Part, spaced, ROW_HEIGHT};
use crate::make::Recipe;
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::SceneGraph,
    gui::{
        dropdown_list::{DropdownList, DropdownListBuilder, DropdownListMessage},
        message::UiMessage,
        text::Text,
        utils::make_dropdown_list_option_with_height,
        BuildContext, Thickness, UiNode, UserInterface,
    },
};

/// Pixels.
const LABEL_INDENT: f32 = 12.0;
/// Pixels. A longer list scrolls, or it would run off a small screen.
const MOST_LIST_HEIGHT: f32 = 600.0;
/// Pixels between two rows, which count as theirs, or the idle would flash between them.
const ROW_GAP: f32 = 2.0;

/// A part's name, and the list that chooses its clip.
pub struct ClipList {
    pub part: Part,
    label: Handle<Text>,
    list: Handle<DropdownList>,
    /// What the first item, which is no clip, is called.
    none: String,
    /// The other items.
    clips: Vec<String>,
}

/// A clip to show, and the words that go with it.
pub struct Pointed {
    pub clip: Option<String>,
    pub caption: String,
}

impl ClipList {
    pub fn new(
        part: Part,
        none: &str,
        clips: Vec<String>,
        recipe: &Recipe,
        ctx: &mut BuildContext,
    ) -> Self {
        let names = std::iter::once(none).chain(clips.iter().map(String::as_str));
        let items = names
            .map(|name| make_dropdown_list_option_with_height(ctx, name, ROW_HEIGHT - 2.0))
            .collect();
        let clip = part.clip(recipe);
        let chosen = clips.iter().position(|name| Some(name) == clip.as_ref());
        let widget = spaced()
            .with_name(part.label())
            .with_height(ROW_HEIGHT + 2.0);
        let list = DropdownListBuilder::new(widget)
            .with_items(items)
            .with_selected(chosen.map_or(0, |index| index + 1))
            .with_close_on_selection(true)
            .with_items_constraint(Vector2::new(f32::INFINITY, MOST_LIST_HEIGHT))
            .build(ctx);
        let label = label(part.label(), ctx);
        ctx[label].set_margin(Thickness::left(LABEL_INDENT));
        Self {
            part,
            label,
            list,
            none: none.into(),
            clips,
        }
    }

    pub fn cells(&self) -> [Handle<UiNode>; 2] {
        [self.label.to_base(), self.list.to_base()]
    }

    fn clip_at(&self, item: Option<usize>) -> Option<String> {
        self.clips.get(item?.checked_sub(1)?).cloned()
    }

    /// The clip, or the lack of one, if `message` says that it has been chosen here.
    pub fn choice(&self, message: &UiMessage) -> Option<Option<String>> {
        match message.data_from(self.list)? {
            DropdownListMessage::Selection(item) => Some(self.clip_at(*item)),
            _ => None,
        }
    }

    fn is_open(&self, ui: &UserInterface) -> bool {
        *ui[*ui[self.list].popup].is_open
    }

    fn is_under_pointer(&self, ui: &UserInterface) -> bool {
        let mut row = ui[self.list].screen_bounds();
        row.extend_to_contain(ui[self.label].screen_bounds());
        row.inflate(ROW_GAP, ROW_GAP).contains(ui.cursor_position())
    }

    /// The item under the pointer, or else the chosen one.
    fn pointed(&self, ui: &UserInterface) -> Pointed {
        let (list, hit) = (&ui[self.list], ui.hit_test(ui.cursor_position()));
        let mut items = list.items.iter();
        let item = items
            .position(|item| ui.is_valid_handle(hit) && ui.has_descendant_or_equal(hit, *item));
        let clip = self.clip_at(item.or(*list.selection));
        let name = clip.as_deref().unwrap_or(&self.none);
        let caption = format!("{}: {name}", self.part.label());
        Pointed { clip, caption }
    }
}

/// From the list that is open, or else the row under the pointer, or else the first, the idle's.
pub fn pointed_clip(lists: &[ClipList], ui: &UserInterface) -> Option<Pointed> {
    let open = lists.iter().find(|list| list.is_open(ui));
    let list = open.or_else(|| lists.iter().find(|list| list.is_under_pointer(ui)));
    Some(list.or(lists.first())?.pointed(ui))
}
