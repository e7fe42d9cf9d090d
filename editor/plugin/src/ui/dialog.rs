//! The Make Character dialog.

use super::{button, check_box, is_click, label, row, spaced, stack, table, text, ROW_HEIGHT};
use crate::make::{Control, Recipe, Role, Survey, SCALES};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    gui::{
        button::Button,
        check_box::{CheckBox, CheckBoxMessage},
        dropdown_list::{DropdownList, DropdownListBuilder, DropdownListMessage},
        grid::Column,
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownBuilder, NumericUpDownMessage},
        text::{Text, TextMessage},
        utils::make_dropdown_list_option_with_height,
        widget::WidgetBuilder,
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        BuildContext, Thickness, UiNode, UserInterface,
    },
    scene::graph::Graph,
};

/// Pixels.
const WIDTH: f32 = 580.0;
const FRAME_HEIGHT: f32 = 30.0;
const LABEL_WIDTH: f32 = 96.0;
const LABEL_INDENT: f32 = 12.0;
/// Names listed before the rest are left out.
const MOST_NAMES: usize = 3;

/// Builds the dialog's rows, and remembers the widgets that hold choices.
#[derive(Default)]
struct Form {
    rows: Vec<Handle<UiNode>>,
    scaled: Handle<CheckBox>,
    factor: Handle<NumericUpDown<f32>>,
    new_height: Handle<Text>,
    roles: Vec<(Role, Handle<DropdownList>)>,
    machine_note: Handle<Text>,
    take_over: Handle<CheckBox>,
}

pub struct Dialog {
    window: Handle<Window>,
    form: Form,
    makers: [(Control, Handle<Button>); 2],
    cancel: Handle<Button>,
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

fn metres(length: f32) -> String {
    match length {
        10.0.. => format!("{length:.0} m"),
        0.1.. => format!("{length:.2} m"),
        _ => format!("{length:.4} m"),
    }
}

fn machine_note(recipe: &Recipe) -> &'static str {
    match recipe.cast.contains_key(&Role::Idle) {
        true => "The state machine's clips. A role with none is covered by its neighbour.",
        false => "Choose a clip for Idle, or no state machine is built.",
    }
}

impl Form {
    fn heading(&mut self, content: &str, ctx: &mut BuildContext) -> Handle<Text> {
        let heading = text(content, ctx);
        ctx[heading].set_margin(Thickness {
            top: 10.0,
            ..Thickness::uniform(2.0)
        });
        self.rows.push(heading.to_base());
        heading
    }

    fn size(&mut self, survey: &Survey, is_scaled: bool, ctx: &mut BuildContext) {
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
            .with_value(factor)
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

    fn clips(&mut self, survey: &Survey, recipe: &Recipe, ctx: &mut BuildContext) {
        if survey.machine.is_some() {
            self.heading("It already has a state machine, which stays as it is.", ctx);
            return;
        } else if survey.clips.is_empty() {
            let note = "There are no clips, so it gets no state machine. Import some into an \
                Animation Player under the character, then use Make Character again.";
            self.heading(note, ctx);
            return;
        }
        self.machine_note = self.heading(machine_note(recipe), ctx);
        let mut cells = Vec::new();
        // Down the first column, then down the second.
        let half = Role::ALL.len() / 2;
        for role in (0..half).flat_map(|line| [Role::ALL[line], Role::ALL[line + half]]) {
            let names = std::iter::once("(none)").chain(survey.clips.iter().map(String::as_str));
            let items = names
                .map(|name| make_dropdown_list_option_with_height(ctx, name, ROW_HEIGHT - 2.0));
            let items = items.collect();
            let mut clips = survey.clips.iter();
            let chosen = clips.position(|clip| recipe.cast.get(&role) == Some(clip));
            let widget = spaced()
                .with_name(role.label())
                .with_height(ROW_HEIGHT + 2.0);
            let list = DropdownListBuilder::new(widget)
                .with_items(items)
                .with_selected(chosen.map_or(0, |index| index + 1))
                .with_close_on_selection(true)
                .build(ctx);
            let name = label(role.label(), ctx);
            ctx[name].set_margin(Thickness::left(LABEL_INDENT));
            cells.extend([name.to_base(), list.to_base()]);
            self.roles.push((role, list));
        }
        let columns = [Column::strict(LABEL_WIDTH), Column::stretch()].repeat(2);
        self.rows.push(table(&cells, &columns, ctx));
    }

    fn rivals(&mut self, survey: &Survey, graph: &Graph, ctx: &mut BuildContext) {
        if survey.rivals.is_empty() {
            return;
        }
        let names = survey.rivals.iter().take(MOST_NAMES);
        let mut names: Vec<_> = names
            .map(|node| format!("\"{}\"", graph[*node].name()))
            .collect();
        names.extend((survey.rivals.len() > MOST_NAMES).then(|| "...".into()));
        let names = names.join(", ");
        self.heading(
            &format!("The scene has other cameras or players: {names}."),
            ctx,
        );
        let tip = "Otherwise the cameras draw over each other, and the keys move every player.";
        self.take_over = check_box(
            "A new player switches their view and input off",
            tip,
            true,
            ctx,
        );
        self.rows.push(self.take_over.to_base());
    }
}

impl Dialog {
    pub fn open(survey: Survey, graph: &Graph, ui: &mut UserInterface) -> Self {
        let (ctx, recipe) = (&mut ui.build_ctx(), survey.proposal(Control::Player));
        let (mut form, is_scaled) = (Form::default(), recipe.scale != 1.0);
        let intro = match survey.body {
            Some(_) => format!(
                "\"{}\" is a body already. It gets only what it lacks.",
                survey.name
            ),
            None => format!(
                "\"{}\" gets a body, a fitted capsule and the scripts.",
                survey.name
            ),
        };
        form.rows.push(text(&intro, ctx).to_base());
        form.size(&survey, is_scaled, ctx);
        form.clips(&survey, &recipe, ctx);
        form.rivals(&survey, graph, ctx);
        let player = button(
            "Make player",
            "With keyboard input and a camera that follows.",
            ctx,
        );
        let npc = button("Make NPC", "For your own code to steer.", ctx);
        let cancel = button("Cancel", "Changes nothing.", ctx);
        let buttons = row(&[player, npc, cancel].map(Handle::to_base), ctx);
        ctx[buttons].set_margin(Thickness::top(12.0));
        form.rows.push(buttons);
        let content = stack(&form.rows, ctx);
        ctx[content].set_margin(Thickness::uniform(8.0));
        // A window does not size itself.
        ctx.inner()
            .measure_node(content, Vector2::new(WIDTH, f32::INFINITY));
        let height = ctx[content].desired_size().y + FRAME_HEIGHT;
        let size = WidgetBuilder::new().with_width(WIDTH).with_height(height);
        let window = WindowBuilder::new(size)
            .with_title(WindowTitle::text("Make Character"))
            .with_content(content)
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
        ui.send(window, open);
        let dialog = Self {
            window,
            form,
            makers: [(Control::Player, player), (Control::Npc, npc)],
            cancel,
            factor: survey.offered_scale().unwrap_or(1.0),
            is_scaled,
            survey,
            recipe,
        };
        dialog.show_outcome(ui);
        dialog
    }

    fn show_outcome(&self, ui: &UserInterface) {
        let height = self.survey.height.unwrap_or_default() * self.factor;

        for (widget, content) in [
            (self.form.new_height, format!("to {}", metres(height))),
            (self.form.machine_note, machine_note(&self.recipe).into()),
        ] {
            if widget.is_some() {
                ui.send(widget, TextMessage::Text(content));
            }
        }
    }

    pub fn close(&self, ui: &UserInterface) {
        ui.send(self.window, WindowMessage::Close);
    }

    pub fn handle(&mut self, message: &UiMessage, ui: &UserInterface) -> Option<Answer> {
        if let Some(WindowMessage::Close) = message.data_for(self.window) {
            return Some(Answer::Cancel);
        } else if is_click(message, self.cancel) {
            self.close(ui);
        } else if let Some((control, _)) = self.makers.iter().find(|m| is_click(message, m.1)) {
            self.close(ui);
            self.recipe.control = *control;
            self.recipe.scale = if self.is_scaled { self.factor } else { 1.0 };
            let choices = (self.survey.clone(), self.recipe.clone());
            return Some(Answer::Make(choices.into()));
        } else if let Some(CheckBoxMessage::Check(on)) = message.data_from(self.form.scaled) {
            self.is_scaled = *on == Some(true);
        } else if let Some(CheckBoxMessage::Check(on)) = message.data_from(self.form.take_over) {
            self.recipe.take_over = *on == Some(true);
        } else if let Some(NumericUpDownMessage::Value(factor)) =
            message.data_from(self.form.factor)
        {
            self.factor = *factor;
            self.show_outcome(ui);
        } else if let Some(DropdownListMessage::Selection(index)) = message.data() {
            let (role, _) = self
                .form
                .roles
                .iter()
                .find(|role| message.is_from(role.1))?;
            match index.and_then(|index| self.survey.clips.get(index.checked_sub(1)?)) {
                Some(clip) => self.recipe.cast.insert(*role, clip.clone()),
                None => self.recipe.cast.remove(role),
            };
            self.show_outcome(ui);
        }
        None
    }
}
