//! The Make Character dialog.

use super::{
    button,
    files::{ask_for_clips, complain},
    form::{metres, Form, Part},
    is_click, row, stack, text,
};
use crate::make::{Control, Recipe, Survey};
use fyrox::{
    asset::manager::ResourceManager,
    core::{algebra::Vector2, pool::Handle},
    gui::{
        button::Button,
        check_box::CheckBoxMessage,
        dropdown_list::DropdownListMessage,
        file_browser::{FileSelector, FileSelectorMessage},
        message::UiMessage,
        numeric::NumericUpDownMessage,
        text::TextMessage,
        widget::{WidgetBuilder, WidgetMessage},
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        Thickness, UiNode, UserInterface,
    },
    scene::graph::Graph,
};
use std::path::Path;

/// Pixels.
const WIDTH: f32 = 580.0;
const FRAME_HEIGHT: f32 = 30.0;

pub struct Dialog {
    window: Handle<Window>,
    /// What holds the rows, and the rows that it holds now.
    frame: Handle<UiNode>,
    content: Handle<UiNode>,
    form: Form,
    makers: [(Control, Handle<Button>); 2],
    cancel: Handle<Button>,
    /// The open window for a file or a folder of clips.
    selector: Handle<FileSelector>,
    survey: Survey,
    recipe: Recipe,
    /// Kept while scaling is switched off.
    factor: f32,
    is_scaled: bool,
}

/// How the dialog has ended.
pub enum Answer {
    Make(Box<(Survey, Recipe)>),
    Cancel,
}

impl Dialog {
    pub fn open(survey: Survey, graph: &Graph, ui: &mut UserInterface) -> Self {
        let recipe = survey.proposal(Control::Player);
        let mut dialog = Self {
            window: Handle::NONE,
            frame: Handle::NONE,
            content: Handle::NONE,
            form: Form::default(),
            makers: [(Control::Player, Handle::NONE); 2],
            cancel: Handle::NONE,
            selector: Handle::NONE,
            factor: survey.offered_scale().unwrap_or(1.0),
            is_scaled: recipe.scale != 1.0,
            survey,
            recipe,
        };
        let height = dialog.build(graph, ui);
        let ctx = &mut ui.build_ctx();
        dialog.frame = stack(&[dialog.content], ctx);
        let size = WidgetBuilder::new().with_width(WIDTH).with_height(height);
        dialog.window = WindowBuilder::new(size)
            .with_title(WindowTitle::text("Make Character"))
            .with_content(dialog.frame)
            .can_minimize(false)
            .can_maximize(false)
            .can_resize(false)
            .with_remove_on_close(true)
            .open(false)
            .build(ctx);
        let open = WindowMessage::Open {
            alignment: WindowAlignment::Center,
            modal: true,
            focus_content: false,
        };
        ui.send(dialog.window, open);
        dialog
    }

    /// Builds the rows for the present choices. Returns the height that the window needs.
    fn build(&mut self, graph: &Graph, ui: &mut UserInterface) -> f32 {
        let (ctx, survey, recipe) = (&mut ui.build_ctx(), &self.survey, &self.recipe);
        let (mut form, name) = (Form::default(), &survey.name);
        let intro = match survey.body {
            Some(_) => format!("\"{name}\" is a body already. It gets only what it lacks."),
            None => format!("\"{name}\" gets a body, a fitted capsule and the scripts."),
        };
        form.rows.push(text(&intro, ctx).to_base());
        form.size(survey, (self.is_scaled, self.factor), ctx);
        form.clips(survey, recipe, ctx);
        form.speeds(survey, recipe, graph, ctx);
        form.rivals(survey, recipe, graph, ctx);
        let player = button("Make player", "With input and a camera that follows.", ctx);
        let npc = button("Make NPC", "For your own code to steer.", ctx);
        self.cancel = button("Cancel", "Changes nothing.", ctx);
        self.makers = [(Control::Player, player), (Control::Npc, npc)];
        let buttons = row(&[player, npc, self.cancel].map(Handle::to_base), ctx);
        ctx[buttons].set_margin(Thickness::top(12.0));
        form.rows.push(buttons);
        self.content = stack(&form.rows, ctx);
        self.form = form;
        ctx[self.content].set_margin(Thickness::uniform(8.0));
        // A window does not size itself.
        ctx.inner()
            .measure_node(self.content, Vector2::new(WIDTH, f32::INFINITY));
        let height = ctx[self.content].desired_size().y + FRAME_HEIGHT;
        self.show_height(ui);
        height
    }

    /// The warnings and the offers follow from the clips and the scale.
    fn rebuild(&mut self, graph: &Graph, ui: &mut UserInterface) {
        self.recipe.scale = self.scale();
        ui.send(self.content, WidgetMessage::Remove);
        let height = self.build(graph, ui);
        ui.send(self.content, WidgetMessage::LinkWith(self.frame));
        ui.send(self.window, WidgetMessage::Height(height));
    }

    fn scale(&self) -> f32 {
        match self.is_scaled {
            true => self.factor,
            false => 1.0,
        }
    }

    fn show_height(&self, ui: &UserInterface) {
        if self.form.new_height.is_some() {
            let height = self.survey.height.unwrap_or_default() * self.factor;
            ui.send(
                self.form.new_height,
                TextMessage::Text(format!("to {}", metres(height))),
            );
        }
    }

    pub fn close(&self, ui: &UserInterface) {
        ui.send(self.window, WindowMessage::Close);
    }

    /// A part that the user has not chosen for takes the best of the new clips.
    fn add_clips(
        &mut self,
        path: &Path,
        graph: &Graph,
        resources: &ResourceManager,
        ui: &mut UserInterface,
    ) {
        let before = self.survey.proposal(Control::Player);
        if let Err(refusal) = self.survey.add_clips(graph, resources, path) {
            return complain(refusal, ui);
        }
        let after = self.survey.proposal(Control::Player);
        for part in Part::all() {
            if part.clip(&self.recipe) == part.clip(&before) {
                part.set_clip(&mut self.recipe, part.clip(&after));
            }
        }
        self.recipe.import_spares |= after.import_spares;
        if self.recipe.suit_speeds == before.suit_speeds {
            self.recipe.suit_speeds = after.suit_speeds;
        }
        self.rebuild(graph, ui);
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        graph: &Graph,
        resources: &ResourceManager,
        ui: &mut UserInterface,
    ) -> Option<Answer> {
        if let Some(WindowMessage::Close) = message.data_for(self.window) {
            return Some(Answer::Cancel);
        } else if is_click(message, self.cancel) {
            self.close(ui);
        } else if let Some((control, _)) = self.makers.iter().find(|m| is_click(message, m.1)) {
            self.close(ui);
            (self.recipe.control, self.recipe.scale) = (*control, self.scale());
            return Some(Answer::Make(
                (self.survey.clone(), self.recipe.clone()).into(),
            ));
        } else if is_click(message, self.form.add_file) || is_click(message, self.form.add_folder) {
            self.selector = ask_for_clips(is_click(message, self.form.add_folder), ui);
        } else if let (Some(FileSelectorMessage::Commit(path)), true) =
            (message.data(), message.destination() == self.selector)
        {
            self.add_clips(path, graph, resources, ui);
        } else if let Some(CheckBoxMessage::Check(on)) = message.data_from(self.form.scaled) {
            self.is_scaled = *on == Some(true);
            self.rebuild(graph, ui);
        } else if let Some(NumericUpDownMessage::Value(factor)) =
            message.data_from(self.form.factor)
        {
            self.factor = *factor;
            self.show_height(ui);
        } else if let Some(CheckBoxMessage::Check(on)) = message.data() {
            let (_, switch) = self
                .form
                .switches
                .iter()
                .find(|(check, _)| message.is_from(*check))?;
            *switch(&mut self.recipe) = *on == Some(true);
        } else if let Some(DropdownListMessage::Selection(index)) = message.data() {
            let (part, _) = *self
                .form
                .lists
                .iter()
                .find(|(_, list)| message.is_from(*list))?;
            let clip = index
                .and_then(|index| self.form.clips.get(index.checked_sub(1)?))
                .cloned();
            if clip != part.clip(&self.recipe) {
                part.set_clip(&mut self.recipe, clip);
                self.rebuild(graph, ui);
            }
        }
        None
    }
}
