//! The actions that game code plays: one on the whole body, one on the upper body and one additive.

mod action;
mod course;

pub use action::{Action, ActionEnd, BodyPart};
pub use course::{Course, CourseInput};

use super::{OverlayId, OverlayStack, Rank};
use crate::{engine::FaultKind, geometry::Vec3, present::locomotion::ClipSpeed};
use action::Ending;
use fyrox::core::visitor::prelude::*;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Playing {
    action: Action,
    /// `None` until the update that starts it.
    overlay: Option<OverlayId>,
    /// The share of the clip that has played.
    progress: f32,
    /// Whether the clip has had a speed over 0 in its player. From then on a speed of 0 stops it.
    follows_clip_speed: bool,
    /// Whether the next update ends it.
    is_cancelled: bool,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Actions {
    pub ended: Vec<ActionEnd>,
    /// A fault that the animator is yet to report.
    #[visit(skip)]
    pub fault: Option<(FaultKind, String)>,
    /// From the oldest to the newest.
    list: Vec<Playing>,
}

impl Actions {
    /// Starts it in the next update.
    pub fn play(&mut self, action: Action) {
        let rank = action.rank();
        for other in &mut self.list {
            let ranks = (rank, other.action.rank());
            other.is_cancelled |=
                ranks.0 == ranks.1 || ranks == (Rank::WholeAction, Rank::UpperAction);
        }
        self.list.push(Playing {
            action,
            ..Default::default()
        });
    }

    /// Ends the actions that play this clip, or else all, in the next update.
    pub fn stop(&mut self, clip: Option<&str>) {
        for playing in &mut self.list {
            playing.is_cancelled |= clip.is_none_or(|clip| playing.action.clip == clip);
        }
    }

    fn live(&self) -> impl DoubleEndedIterator<Item = &Playing> {
        self.list.iter().filter(|playing| !playing.is_cancelled)
    }

    /// The clip of the action of the lowest rank.
    pub fn current(&self) -> Option<&str> {
        let of_rank = |rank| self.live().find(|playing| playing.action.rank() == rank);
        Some(&Rank::ACTIONS.into_iter().find_map(of_rank)?.action.clip)
    }

    pub fn progress(&self, clip: &str) -> Option<f32> {
        Some(
            self.live()
                .rfind(|playing| playing.action.clip == clip)?
                .progress,
        )
    }

    pub fn set_rate(&mut self, clip: &str, rate: f32) {
        let actions = self.list.iter_mut().map(|playing| &mut playing.action);
        actions
            .filter(|action| action.clip == clip)
            .for_each(|action| action.set_rate(rate));
    }

    pub fn set_arrival(&mut self, point: Vec3) {
        let actions = self.list.iter_mut().map(|playing| &mut playing.action);
        actions
            .filter(|action| action.arrival.is_some())
            .for_each(|action| action.set_arrival(point));
    }

    /// Ends all actions, for a character that has nothing to play them on.
    pub fn abandon(&mut self) {
        self.ended.extend(self.list.drain(..).map(Playing::end));
    }

    /// Returns the course that an action on the whole body holds the character to.
    pub fn update(
        &mut self,
        input: &CourseInput,
        gaits: &[ClipSpeed],
        stack: &mut OverlayStack,
        dt: f32,
    ) -> Option<Course> {
        let (mut course, mut replaced) = (None, [None; 3]);
        for mut playing in self.list.extract_if(.., |playing| playing.is_cancelled) {
            if let Some(overlay) = playing.overlay.take() {
                replaced[place_of(playing.action.rank())] = Some(overlay);
            }
            self.ended.push(playing.end());
        }
        let is_over = |playing: &mut Playing| {
            let is_new = playing.overlay.is_none();
            if is_new {
                let old = replaced[place_of(playing.action.rank())];
                self.fault = playing.start(old, stack).or(self.fault.take());
            }
            // The animator itself sets the speed of a gait's clip.
            let is_gait = gaits.iter().any(|gait| gait.clip == playing.action.clip);
            let Some(has_ended) = playing.advance(is_new, is_gait, stack, dt) else {
                return true;
            };
            if playing.action.rank() == Rank::WholeAction && dt > 0.0 {
                course = playing
                    .overlay
                    .and_then(|overlay| stack.get(overlay))
                    .map(|overlay| {
                        course::steer(&mut playing.action, overlay, is_new, input, stack, dt)
                    });
            }
            has_ended
        };
        self.ended
            .extend(self.list.extract_if(.., is_over).map(Playing::end));
        course
    }
}

fn place_of(rank: Rank) -> usize {
    Rank::ACTIONS
        .iter()
        .position(|other| *other == rank)
        .unwrap_or(0)
}

impl Playing {
    fn end(self) -> ActionEnd {
        ActionEnd {
            clip: self.action.clip,
            is_complete: self.progress >= 1.0,
        }
    }

    /// `replaced` is the overlay of the action that this one takes over from. Returns any fault.
    fn start(
        &mut self,
        replaced: Option<OverlayId>,
        stack: &mut OverlayStack,
    ) -> Option<(FaultKind, String)> {
        let name = &self.action.clip;
        let Some((_, clip)) = stack.find_clip(name) else {
            let message = format!(
                "there is no clip \"{}\" to play as an action. Put it in an Animation Player under the character.",
                crate::engine::brief(name)
            );
            return Some((FaultKind::MissingAnimation, message));
        };
        let speed = if clip.speed() > 0.0 {
            clip.speed()
        } else {
            1.0
        };
        let options = self
            .action
            .options(clip.length() / (speed * self.action.rate));
        self.overlay = stack.show(name, options);
        // The state machine's pose must not show between two actions.
        if let Some(replaced) = replaced {
            stack.release(replaced, options.blend.fade_in);
        }
        // Nor must it show on the way up from where a ragdoll lies.
        if stack.stages.inertia.is_getting_up() {
            stack.hold(self.overlay?)?.set_fade(1.0);
            stack.stages.inertia.leave_ragdoll();
        }
        (options.is_upper && !stack.stages.bones.has_waist()).then(|| {
            let message = "the model has no upper half to be found, so actions play on all of it. Play them on `BodyPart::Whole`.";
            (FaultKind::NoSkeleton, message.into())
        })
    }

    /// Plays on by `dt`, at the rate that the last update moved the character by. Returns whether the
    /// action is over, or `None` if its clip is gone.
    fn advance(
        &mut self,
        is_new: bool,
        is_gait: bool,
        stack: &mut OverlayStack,
        dt: f32,
    ) -> Option<bool> {
        let id = self.overlay?;
        let speed = Some(stack.speed_of_clip(id)?).filter(|speed| speed.is_finite() && !is_gait);
        self.follows_clip_speed |= speed.is_some_and(|speed| speed > 0.0);
        let speed = speed
            .filter(|_| self.follows_clip_speed)
            .map_or(1.0, |speed| speed.max(0.0));
        let overlay = stack.hold(id)?;
        if !is_new {
            overlay.advance(dt);
        }

        overlay.rate = self.action.rate * speed;
        self.progress = if overlay.has_ended() {
            1.0
        } else {
            overlay.time / overlay.length().max(f32::MIN_POSITIVE)
        };
        let stops = self.action.ending == Ending::Stop;
        // A hit-stop holds the blend too, but an action that starts frozen must still come to be seen.
        if overlay.rate > 0.0 || overlay.time == 0.0 {
            overlay.fade_towards(1.0, dt);
        }
        let fade_out = overlay.options.blend.fade_out * overlay.rate;
        if stops && fade_out > 0.0 {
            overlay.set_fade(
                overlay
                    .fade
                    .min((overlay.length() - overlay.time) / fade_out),
            );
        }
        Some(stops && overlay.has_ended())
    }
}
