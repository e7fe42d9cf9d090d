//! The rows of the Make Character dialog.

use super::{
    button, check_box, label, lists::ClipList, part::Part, row, spaced, stack, table, text,
    warning, ROW_HEIGHT,
};
use crate::make::{is_sidestep, Move, Recipe, Role, Survey, SCALES};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        check_box::CheckBox,
        grid::Column,
        numeric::{NumericUpDown, NumericUpDownBuilder},
        text::Text,
        BuildContext, Thickness, UiNode,
    },
    scene::graph::Graph,
};

/// Pixels.
const LABEL_WIDTH: f32 = 96.0;
/// Names listed before the rest are left out.
const MOST_NAMES: usize = 3;
/// Files explained before the rest are left to the log.
const MOST_FILES: usize = 2;

/// The choice in a recipe that a box stands for.
pub type Switch = fn(&mut Recipe) -> &mut bool;

/// Builds the dialog's rows, and remembers the widgets that hold choices.
#[derive(Default)]
pub struct Form {
    pub rows: Vec<Handle<UiNode>>,
    pub scaled: Handle<CheckBox>,
    pub factor: Handle<NumericUpDown<f32>>,
    pub new_height: Handle<Text>,
    pub lists: Vec<ClipList>,
    pub switches: Vec<(Handle<CheckBox>, Switch)>,
    pub add_file: Handle<Button>,
    pub add_folder: Handle<Button>,
}

pub fn metres(length: f32) -> String {
    match length {
        10.0.. => format!("{length:.0} m"),
        0.1.. => format!("{length:.2} m"),
        _ => format!("{length:.4} m"),
    }
}

fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = (names.len() > MOST_NAMES).then(|| "...".to_owned());
    let names = names.take(MOST_NAMES).map(|name| format!("\"{name}\""));
    names.chain(more).collect::<Vec<_>>().join(", ")
}

fn clips_note(survey: &Survey, recipe: &Recipe) -> String {
    let files = match survey.library.files.len() {
        0 => String::new(),
        1 => " One clip file fits the model.".to_owned(),
        count => format!(" {count} clip files fit the model."),
    };
    let note = match (&survey.earlier, recipe.cast.contains_key(&Role::Idle)) {
        (Some(_), _) => "It already has a state machine. Your own states and settings stay.",
        (None, true) => "The clip for each role. A role with none is covered by its neighbour.",
        (None, false) => "Choose a clip for Idle, or no state machine is built.",
    };
    format!("{note}{files}")
}

impl Form {
    /// The rows since the last call, as one widget.
    pub fn take_rows(&mut self, ctx: &mut BuildContext) -> Handle<UiNode> {
        stack(&std::mem::take(&mut self.rows), ctx)
    }

    fn warn(&mut self, content: &str, ctx: &mut BuildContext) {
        let warning = warning(content, ctx);
        ctx[warning].set_margin(Thickness {
            top: 6.0,
            ..Thickness::uniform(2.0)
        });
        self.rows.push(warning.to_base());
    }

    fn heading(&mut self, content: &str, ctx: &mut BuildContext) -> Handle<Text> {
        let heading = text(content, ctx);
        ctx[heading].set_margin(Thickness {
            top: 10.0,
            ..Thickness::uniform(2.0)
        });
        self.rows.push(heading.to_base());
        heading
    }

    pub fn size(
        &mut self,
        survey: &Survey,
        (is_scaled, chosen): (bool, f32),
        ctx: &mut BuildContext,
    ) {
        let Some(height) = survey.height.map(metres) else {
            return;
        };
        let Some(factor) = survey.offered_scale() else {
            self.heading(&format!("The model is {height} tall."), ctx);
            return;
        };
        let verdict = match survey.is_in_centimetres() {
            true => "so it seems to be in centimetres",
            false => "and the default settings suit a human's size",
        };
        self.heading(&format!("The model is {height} tall, {verdict}."), ctx);
        self.scaled = check_box(
            "Scale it by",
            "Scales the model, never the body.",
            is_scaled,
            ctx,
        );
        self.factor = NumericUpDownBuilder::new(spaced().with_height(ROW_HEIGHT - 2.0))
            .with_min_value(*SCALES.start())
            .with_max_value(*SCALES.end())
            .with_step(factor / 10.0)
            .with_precision(4)
            .with_value(chosen)
            .build(ctx);
        self.new_height = label("", ctx);
        let cells = [
            self.scaled.to_base(),
            self.factor.to_base(),
            self.new_height.to_base(),
        ];
        let columns = [
            Column::strict(110.0),
            Column::strict(100.0),
            Column::stretch(),
        ];
        self.rows.push(table(&cells, &columns, ctx));
    }

    fn switch(
        &mut self,
        (content, tip): (&str, &str),
        switch: Switch,
        recipe: &Recipe,
        ctx: &mut BuildContext,
    ) {
        let check = check_box(content, tip, *switch(&mut recipe.clone()), ctx);
        self.switches.push((check, switch));
        self.rows.push(check.to_base());
    }

    /// `none` is what a list calls having no clip.
    fn lists(
        &mut self,
        (parts, none): (&[Part], &str),
        survey: &Survey,
        recipe: &Recipe,
        ctx: &mut BuildContext,
    ) {
        let names = survey
            .library
            .entries
            .iter()
            .map(|entry| entry.name.clone());
        let clips: Vec<_> = names.filter(|name| !is_sidestep(name)).collect();
        let mut cells = Vec::new();
        // Down the first column, then down the second.
        let half = parts.len().div_ceil(2);
        for &part in (0..half)
            .flat_map(|line| [parts.get(line), parts.get(line + half)])
            .flatten()
        {
            let list = ClipList::new(part, none, clips.clone(), recipe, ctx);
            cells.extend(list.cells());
            self.lists.push(list);
        }
        let columns = [Column::strict(LABEL_WIDTH), Column::stretch()].repeat(2);
        self.rows.push(table(&cells, &columns, ctx));
    }

    pub fn clips(&mut self, survey: &Survey, recipe: &Recipe, ctx: &mut BuildContext) {
        if !survey.takes_clips() {
            self.heading("It already has a state machine, which stays as it is.", ctx);
            return;
        } else if survey.model.is_none() {
            self.heading("It has no model, so it gets no state machine.", ctx);
            return;
        } else if survey.library.entries.is_empty() {
            self.heading("It has no clips, and the built-in ones are for humanoids. Add some, or it gets no state machine.", ctx);
        } else {
            self.heading(&clips_note(survey, recipe), ctx);
            self.lists(
                (&Vec::from_iter(Part::locomotion()), "(none)"),
                survey,
                recipe,
                ctx,
            );
            self.heading(
                "The clips for the moves of a player, or of an NPC that chases.",
                ctx,
            );
            let none = if survey.library.has_built_in() {
                "(built-in)"
            } else {
                "(none)"
            };
            self.lists(
                (&Move::TRAVERSAL.map(Part::Move), none),
                survey,
                recipe,
                ctx,
            );
            if recipe.knockdown {
                self.heading("The clips for getting up after a knockdown.", ctx);
                self.lists((&Move::GET_UPS.map(Part::Move), none), survey, recipe, ctx);
            }
        }
        let tip = "Clips for this skeleton, or for any other humanoid.";
        self.add_file = button("Add clip file...", tip, ctx);
        self.add_folder = button("Add clip folder...", tip, ctx);
        self.rows.push(row(
            &[self.add_file.to_base(), self.add_folder.to_base()],
            ctx,
        ));
    }

    pub fn unusable_files(&mut self, survey: &Survey, ctx: &mut BuildContext) {
        let files = &survey.unusable_files;
        for refusal in files.iter().take(MOST_FILES) {
            self.warn(&refusal.to_string(), ctx);
        }
        if files.len() > MOST_FILES {
            let count = files.len();
            let rest = format!("{count} files cannot be used. The log names them all.");
            self.warn(&rest, ctx);
        }
    }

    pub fn clip_options(&mut self, survey: &Survey, recipe: &Recipe, ctx: &mut BuildContext) {
        if !survey.takes_clips() || survey.model.is_none() {
            return;
        }
        if !survey.library.directional(Role::Run).is_empty() {
            let words = (
                "Add clips for strafing and backpedalling",
                "Those that are named left, right or back, or else built-in ones.",
            );
            self.switch(words, |recipe| &mut recipe.strafes, recipe, ctx);
        }
        if !survey.library.entries.is_empty() {
            let words = (
                "Move by root motion",
                "The gaits set the speed. Otherwise they play on the spot.",
            );
            self.switch(words, |recipe| &mut recipe.root_motion, recipe, ctx);
        }
        let spares = survey.spare_clips(recipe);
        if !spares.is_empty() {
            let content = format!("Import for actions: {}", some_of(spares.into_iter()));
            self.switch(
                (&content, "CharacterAnimator's play_action plays them."),
                |recipe| &mut recipe.import_spares,
                recipe,
                ctx,
            );
        }
        if survey.earlier.is_some() {
            let words = (
                "Import the clips again",
                "For after you have exported new ones. Signals stay.",
            );
            self.switch(words, |recipe| &mut recipe.reimport, recipe, ctx);
        }
    }

    pub fn knockdown(&mut self, survey: &Survey, recipe: &Recipe, ctx: &mut BuildContext) {
        if survey.is_humanoid && !survey.has_knockdown {
            let words = (
                "Add Knockdown, to fall as a ragdoll and get up",
                "For a player or an NPC. Your code calls its fall and get_up.",
            );
            self.switch(words, |recipe| &mut recipe.knockdown, recipe, ctx);
        }
    }

    pub fn chase(&mut self, survey: &Survey, recipe: &Recipe, ctx: &mut BuildContext) {
        if survey.may_chase {
            let words = (
                "An NPC chases the player",
                "Make NPC adds a PathFollower and a Traversal. Then click Bake navigation.",
            );
            self.switch(words, |recipe| &mut recipe.chases, recipe, ctx);
        }
    }

    pub fn speeds(
        &mut self,
        survey: &Survey,
        recipe: &Recipe,
        graph: &Graph,
        ctx: &mut BuildContext,
    ) {
        let gaits = survey.gaits(graph, &recipe.cast, recipe.scale);
        let doubts = gaits.doubts(survey.speeds);
        if !doubts.is_empty() {
            self.warn(&doubts.join(" "), ctx);
        }
        if let Some(speeds) = gaits.suited(survey.speeds) {
            let content = format!(
                "Use speeds that suit the clips: {:.1} m/s, sprinting {:.1}, crouching {:.1}",
                speeds.usual, speeds.sprint, speeds.crouch
            );
            self.switch(
                (&content, "Sets them in SlopeMovement."),
                |recipe| &mut recipe.suit_speeds,
                recipe,
                ctx,
            );
        }
    }

    pub fn rivals(
        &mut self,
        survey: &Survey,
        recipe: &Recipe,
        graph: &Graph,
        ctx: &mut BuildContext,
    ) {
        if survey.rivals.is_empty() {
            return;
        }
        let names = some_of(survey.rivals.iter().map(|node| graph[*node].name()));
        self.heading(
            &format!("The scene has other cameras or players: {names}."),
            ctx,
        );
        let words = (
            "A new player switches their view and input off",
            "Otherwise the cameras draw over each other, and the keys move every player.",
        );
        self.switch(words, |recipe| &mut recipe.take_over, recipe, ctx);
    }
}
