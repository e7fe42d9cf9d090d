//! The Make Character dialog.

use super::{
    button,
    files::{ask_for_clips, close, complain},
    form::{metres, Form},
    is_click, label,
    lists::pointed_clip,
    part::Part,
    row, spaced, stack, table, text,
    viewer::{self, Viewer},
    warning, ROW_HEIGHT,
};
use crate::{
    host::{
        assets::file_name,
        draft::{broken, Draft},
        guard::attempt,
    },
    make::{Control, Recipe, Role},
};
use fyrox::{
    asset::manager::ResourceManager,
    core::{algebra::Vector2, log::Log, pool::Handle},
    engine::Engine,
    graph::SceneGraph,
    gui::{
        button::Button,
        check_box::CheckBoxMessage,
        file_browser::{FileSelector, FileSelectorMessage},
        grid::Column,
        image::ImageBuilder,
        message::UiMessage,
        numeric::NumericUpDownMessage,
        scroll_viewer::ScrollViewerBuilder,
        text::{Text, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface,
    },
    scene::SceneContainer,
};
use std::path::Path;

/// Pixels: the column with the picture and the boxes, and the one with the lists. The lists are on the
/// right because an open one spreads that way, and would cover the picture.
const LEFT_WIDTH: f32 = viewer::WIDTH + 20.0;
const RIGHT_WIDTH: f32 = 590.0;
/// Pixels round the rows, and those that the window's title and edges take.
const MARGIN: f32 = 8.0;
const FRAME_HEIGHT: f32 = 34.0;
const WIDTH: f32 = LEFT_WIDTH + RIGHT_WIDTH + 2.0 * MARGIN + 6.0;

pub struct Dialog {
    window: Handle<Window>,
    /// What holds the rows, and the rows that it holds now.
    frame: Handle<UiNode>,
    content: Handle<UiNode>,
    form: Form,
    /// `None` if there is no model.
    viewer: Option<Viewer>,
    caption: Handle<Text>,
    makers: [(Control, Handle<Button>); 2],
    cancel: Handle<Button>,
    /// The open window for a file or a folder of clips.
    selector: Handle<FileSelector>,
    draft: Draft,
    recipe: Recipe,
    /// Kept while scaling is switched off.
    factor: f32,
    is_scaled: bool,
}

/// How the dialog has ended.
pub enum Answer {
    Make(Box<Recipe>),
    Cancel,
}

/// In the pixels that widgets are sized in, which on a dense screen are larger than its own.
fn screen_height(ui: &UserInterface) -> f32 {
    ui.screen_size().y / ui[ui.root()].render_transform().m22
}

fn picture(viewer: &Viewer, ctx: &mut BuildContext) -> Handle<UiNode> {
    let widget = spaced()
        .with_width(viewer::WIDTH)
        .with_height(viewer::HEIGHT)
        .with_horizontal_alignment(HorizontalAlignment::Left);
    // The renderer draws from the bottom up.
    ImageBuilder::new(widget)
        .with_texture(viewer.texture.clone())
        .with_flip(true)
        .build(ctx)
        .to_base()
}

impl Dialog {
    /// It must end in `close`.
    pub fn open(draft: Draft, engine: &mut Engine) -> Self {
        let (survey, recipe) = (&draft.survey, draft.proposal());
        for refusal in &survey.unusable_files {
            Log::warn(format!("Surefoot: {refusal}"));
        }
        let viewer = |model| Viewer::new(&draft.graph, model, &mut engine.scenes);
        let mut dialog = Self {
            window: Handle::NONE,
            frame: Handle::NONE,
            content: Handle::NONE,
            form: Form::default(),
            viewer: survey.model.map(viewer),
            caption: Handle::NONE,
            makers: [(Control::Player, Handle::NONE); 2],
            cancel: Handle::NONE,
            selector: Handle::NONE,
            factor: survey.offered_scale().unwrap_or(1.0),
            is_scaled: recipe.scale != 1.0,
            draft,
            recipe,
        };
        let ui = engine.user_interfaces.first_mut();
        let height = dialog.build(ui);
        let ctx = &mut ui.build_ctx();
        dialog.frame = stack(&[dialog.content], ctx);
        // For a screen that is lower than the rows.
        let scrolled = ScrollViewerBuilder::new(WidgetBuilder::new())
            .with_content(dialog.frame)
            .build(ctx);
        let size = WidgetBuilder::new().with_width(WIDTH).with_height(height);
        dialog.window = WindowBuilder::new(size)
            .with_title(WindowTitle::text("Make Character"))
            .with_content(scrolled)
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
        // The idle is what the picture is framed by, wherever the pointer is.
        dialog.play(
            dialog.recipe.cast.get(&Role::Idle).cloned(),
            &mut engine.scenes,
        );
        dialog
    }

    /// Builds the rows for the present choices. Returns the height that the window needs.
    fn build(&mut self, ui: &mut UserInterface) -> f32 {
        let ctx = &mut ui.build_ctx();
        let (survey, graph, recipe) = (&self.draft.survey, &self.draft.graph, &self.recipe);
        let (mut form, name) = (Form::default(), &survey.name);
        let intro = match survey.body {
            Some(_) => format!("\"{name}\" is a body already. It gets only what it lacks."),
            None => format!("\"{name}\" gets a body, a fitted capsule and the scripts."),
        };
        let mut rows = vec![text(&intro, ctx).to_base()];
        if let Some(notice) = &self.draft.notice {
            rows.push(warning(notice, ctx).to_base());
        }

        if let Some(viewer) = &self.viewer {
            self.caption = label("", ctx);
            ctx[self.caption].set_height(ROW_HEIGHT);
            form.rows
                .extend([picture(viewer, ctx), self.caption.to_base()]);
        }
        form.clip_options(survey, recipe, ctx);
        form.knockdown(survey, recipe, ctx);
        form.chase(survey, recipe, ctx);
        form.speeds(survey, recipe, graph, ctx);
        form.rivals(survey, recipe, graph, ctx);
        let left = form.take_rows(ctx);
        form.size(survey, (self.is_scaled, self.factor), ctx);
        form.clips(survey, recipe, ctx);
        form.unusable_files(survey, ctx);
        let right = form.take_rows(ctx);
        let columns = [LEFT_WIDTH, RIGHT_WIDTH].map(Column::strict);
        rows.push(table(&[left, right], &columns, ctx));

        rows.push(self.build_buttons(ctx));
        self.content = stack(&rows, ctx);
        self.form = form;
        ctx[self.content]
            .set_margin(Thickness::uniform(MARGIN))
            .set_width(LEFT_WIDTH + RIGHT_WIDTH);
        // A window does not size itself.
        ctx.inner()
            .measure_node(self.content, Vector2::new(WIDTH, f32::INFINITY));
        let height = ctx[self.content].desired_size().y + FRAME_HEIGHT;
        self.show_height(ui);
        height.min(screen_height(ui))
    }

    fn build_buttons(&mut self, ctx: &mut BuildContext) -> Handle<UiNode> {
        let player = button("Make player", "With input and a camera that follows.", ctx);
        let npc = button(
            "Make NPC",
            "To chase the player, or for your own code to steer.",
            ctx,
        );
        self.cancel = button("Cancel", "Leaves the scene as it is.", ctx);
        self.makers = [(Control::Player, player), (Control::Npc, npc)];
        let buttons = row(&[player, npc, self.cancel].map(Handle::to_base), ctx);
        ctx[buttons].set_margin(Thickness::top(MARGIN));
        buttons
    }

    /// The warnings and the offers follow from the clips and the scale.
    fn rebuild(&mut self, ui: &mut UserInterface) {
        self.recipe.scale = self.scale();
        ui.send(self.content, WidgetMessage::Remove);
        let height = self.build(ui);
        ui.send(self.content, WidgetMessage::LinkWith(self.frame));
        ui.send(self.window, WidgetMessage::Height(height));
        let mut corner = ui[self.window].actual_local_position();
        corner.y = corner.y.min(screen_height(ui) - height);
        ui.send(self.window, WidgetMessage::DesiredPosition(corner));
    }

    /// False if the clip cannot be played.
    fn play(&mut self, clip: Option<String>, scenes: &mut SceneContainer) -> bool {
        let Draft { survey, graph, .. } = &self.draft;
        let fetch = |clip: &str| attempt(|| survey.shown_clip(graph, clip)).ok().flatten();
        let viewer = self.viewer.as_mut();
        viewer.is_some_and(|viewer| viewer.play(clip, fetch, scenes))
    }

    /// Call every frame. It plays the clip under the pointer.
    pub fn update(&mut self, engine: &mut Engine) {
        let ui = engine.user_interfaces.first();
        let Some(mut pointed) = pointed_clip(&self.form.lists, ui) else {
            return;
        };
        let idle = self.recipe.cast.get(&Role::Idle).cloned();
        if pointed.clip.is_none() && idle.is_some() {
            pointed.caption.push_str(". This is the idle.");
        }
        if !self.play(pointed.clip.or(idle), &mut engine.scenes) {
            pointed.caption.push_str(". The model cannot play it.");
        }
        if ui
            .try_get(self.caption)
            .is_ok_and(|shown| shown.text() != pointed.caption)
        {
            ui.send(self.caption, TextMessage::Text(pointed.caption));
        }
    }

    fn scale(&self) -> f32 {
        match self.is_scaled {
            true => self.factor,
            false => 1.0,
        }
    }

    fn show_height(&self, ui: &UserInterface) {
        if self.form.new_height.is_some() {
            let height = self.draft.survey.height.unwrap_or_default() * self.factor;
            ui.send(
                self.form.new_height,
                TextMessage::Text(format!("to {}", metres(height))),
            );
        }
    }

    pub fn close(self, engine: &mut Engine) -> Draft {
        let ui = engine.user_interfaces.first();
        close(self.selector.transmute(), ui);
        close(self.window, ui);
        if let Some(viewer) = self.viewer {
            viewer.remove(&mut engine.scenes);
        }
        self.draft
    }

    /// A part that the user has not chosen for takes the best of the new clips.
    fn add_clips(&mut self, path: &Path, resources: &ResourceManager, ui: &mut UserInterface) {
        let Draft { survey, graph, .. } = &mut self.draft;
        let (before, known) = (
            survey.proposal(Control::Player),
            survey.unusable_files.clone(),
        );
        let added = attempt(|| survey.add_clips(graph, resources, path));
        if let Err(refusal) = added.unwrap_or_else(|cause| Err(broken(&file_name(path), cause))) {
            return complain(refusal, ui);
        }
        for refusal in survey
            .unusable_files
            .iter()
            .filter(|file| !known.contains(file))
        {
            Log::warn(format!("Surefoot: {refusal}"));
        }
        if let Some(viewer) = &mut self.viewer {
            viewer.forget_clips();
        }
        let after = survey.proposal(Control::Player);
        for part in Part::all() {
            if part.clip(&self.recipe) == part.clip(&before) {
                part.set_clip(&mut self.recipe, part.clip(&after));
            }
        }
        self.recipe.import_spares |= after.import_spares;
        if self.recipe.suit_speeds == before.suit_speeds {
            self.recipe.suit_speeds = after.suit_speeds;
        }
        self.rebuild(ui);
    }

    pub fn handle(&mut self, message: &UiMessage, engine: &mut Engine) -> Option<Answer> {
        let ui = engine.user_interfaces.first_mut();
        let is_closed = matches!(message.data_for(self.window), Some(WindowMessage::Close));
        if is_closed || is_click(message, self.cancel) {
            return Some(Answer::Cancel);
        } else if let Some((control, _)) = self.makers.iter().find(|m| is_click(message, m.1)) {
            self.recipe.control = *control;
            self.recipe.scale = self.scale();
            return Some(Answer::Make(self.recipe.clone().into()));
        } else if is_click(message, self.form.add_file) || is_click(message, self.form.add_folder) {
            self.selector = ask_for_clips(is_click(message, self.form.add_folder), ui);
        } else if let (Some(FileSelectorMessage::Commit(path)), true) =
            (message.data(), message.destination() == self.selector)
        {
            self.add_clips(path, &engine.resource_manager, ui);
        } else if let Some(CheckBoxMessage::Check(on)) = message.data_from(self.form.scaled) {
            self.is_scaled = *on == Some(true);
            self.rebuild(ui);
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
            let had_get_ups = self.recipe.knockdown;
            *switch(&mut self.recipe) = *on == Some(true);
            if self.recipe.knockdown != had_get_ups {
                self.rebuild(ui);
            }
        } else {
            let mut lists = self.form.lists.iter();
            let (part, clip) = lists.find_map(|list| Some((list.part, list.choice(message)?)))?;
            if clip != part.clip(&self.recipe) {
                part.set_clip(&mut self.recipe, clip);
                self.rebuild(ui);
            }
        }
        None
    }
}
