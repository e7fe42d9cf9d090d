//! What a clip is for, and which clip's name suggests it.

use super::names::{
    is_listed, is_vague, may_say_way, says_other, says_way, telling_words, without_way, words,
};
use fyrox::core::variable::InheritableVariable;
use std::collections::BTreeMap;
use surefoot::CharacterAnimator;

/// What a clip is for: a state of the locomotion state machine, or a clip that the animator plays once
/// over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// Standing. The only role that a state machine cannot do without.
    Idle,
    /// Moving slower than the animator's `run_speed`.
    Walk,
    /// Moving faster than that.
    Run,
    /// Running with sprint held.
    Sprint,
    /// Crouching on the spot.
    CrouchIdle,
    /// Crouching and moving.
    CrouchWalk,
    /// The push off the ground. Plays once.
    JumpStart,
    /// The jump's flight. Plays once.
    Jump,
    /// In the air for any longer, or with no jump.
    Fall,
    /// Landing on the spot. Plays once.
    Land,
}

/// The name of the clip that plays each role. A role that is left out is not played.
pub type Cast = BTreeMap<Role, String>;

impl Role {
    /// Every role, in the order that the dialog lists them.
    pub const ALL: [Self; 10] = [
        Self::Idle,
        Self::Walk,
        Self::Run,
        Self::Sprint,
        Self::CrouchIdle,
        Self::CrouchWalk,
        Self::JumpStart,
        Self::Jump,
        Self::Fall,
        Self::Land,
    ];

    /// The name of its state, if it has one, and of its built-in clip.
    pub fn state(self) -> &'static str {
        self.names().0
    }

    pub(crate) fn label(self) -> &'static str {
        self.names().1
    }

    /// The state's name, the label, and the phrases that name such a clip, best first.
    #[rustfmt::skip]
    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Idle => ("idle", "Idle", "idle,stand,survey,breathing,rest,wait"),
            Self::Walk => ("walk", "Walk", "walk"),
            Self::Run => ("run", "Run", "run,jog,gallop,canter,trot"),
            Self::Sprint => ("sprint", "Sprint", "sprint,fast run"),
            Self::CrouchIdle => ("crouch_idle", "Crouch", "crouch idle,sneak idle,crouch"),
            Self::CrouchWalk => ("crouch_walk", "Crouch walk", "crouch walk,crouch fwd,crouch forward,crouch move,crouch run,sneak"),
            Self::JumpStart => ("jump_start", "Take-off", "jump start,jump begin,take off,takeoff,jump pre"),
            Self::Jump => ("tucked_air", "Jump", "jump up,jump,tucked air"),
            Self::Fall => ("fall", "Fall", "fall,fall idle,jump loop,jump idle,air loop,air idle,air,airborne"),
            Self::Land => ("land", "Land", "land,jump land,air land,fall land,jump end,jump down,jump post,drop idle"),
        }
    }

    pub(crate) fn plays_once(self) -> bool {
        matches!(self, Self::JumpStart | Self::Jump | Self::Land)
    }

    /// The animator's setting that names its clip, if it plays once.
    pub(crate) fn setting(
        self,
        animator: &mut CharacterAnimator,
    ) -> Option<&mut InheritableVariable<String>> {
        match self {
            Self::JumpStart => Some(&mut animator.take_off_clip),
            Self::Jump => Some(&mut animator.jump_clip),
            Self::Land => Some(&mut animator.landing_clip),
            _ => None,
        }
    }

    /// Whether its playback follows the character's speed.
    pub(crate) fn is_gait(self) -> bool {
        matches!(
            self,
            Self::Walk | Self::Run | Self::Sprint | Self::CrouchWalk
        )
    }

    /// How many words of the name the best phrase explains, and that phrase's rank.
    fn claim(self, words: &[String]) -> Option<(usize, usize)> {
        let phrases = self.names().2.split(',').enumerate();
        let matches = phrases.filter(|(_, phrase)| {
            phrase
                .split(' ')
                .all(|part| words.iter().any(|w| w == part))
        });
        let claims = matches.map(|(rank, phrase)| (phrase.split(' ').count(), rank));
        claims.min_by_key(|(length, rank)| (usize::MAX - length, *rank))
    }

    /// The clip that each role's name suggests. No clip gets two roles.
    pub fn propose(clips: &[String]) -> Cast {
        let mut best = BTreeMap::new();
        for clip in clips {
            let words = words(clip);
            if says_way(clip) || says_other(clip) {
                continue;
            }
            // The longest phrase wins, so that "Jump_Idle" is no idle. Of equals the later role
            // does: "Walk_Jump" is a jump. But "air_jump" is one too, and "air" says least.
            let claims = Self::ALL.map(|role| Some((role, role.claim(&words)?)));
            let says_least = |role, rank| role == Self::Fall && rank > 0;
            let claim = claims.into_iter().flatten();
            let claim =
                claim.max_by_key(|(role, (length, rank))| (*length, !says_least(*role, *rank)));
            let Some((role, (length, rank))) = claim else {
                continue;
            };
            if role == Self::Land && words.iter().any(|word| is_listed(HARD, word)) {
                continue;
            }
            let telling = telling_words(clip).len();
            let doubt = (telling.saturating_sub(length), rank, clip.len(), clip);
            let known = best.entry(role).or_insert(doubt);
            *known = doubt.min(*known);
        }
        // Beside a take-off and a fall, a clip that is just called a jump is the whole of one.
        if best.contains_key(&Self::JumpStart) && best.contains_key(&Self::Fall) {
            best.retain(|role, (.., clip)| {
                *role != Self::Jump || !words(clip).contains(&"jump".into())
            });
        }
        let cast = best.into_iter();
        cast.map(|(role, (.., clip))| (role, clip.clone()))
            .collect()
    }
}

/// The words that make a landing a hard one.
const HARD: &str = "hard heavy big superhero";
pub const HARD_LANDING: &str = "hard land,heavy land,big land,superhero land,jump post heavy";
pub const SLIDE: &str = "slide,slide loop,slope slide,slide down";

/// What a name says of a clip that may be a gait in any direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    Gait(Role),
    /// It does not say which gait, if it is one at all.
    Vague,
}

/// `None` for a name that says that it is no gait. `clips` are those that it came with.
pub fn hint(clip: &str, clips: &[String]) -> Option<Hint> {
    match Role::propose(&[without_way(clip)]).into_keys().next() {
        Some(Role::CrouchIdle) => Some(Hint::Gait(Role::CrouchWalk)),
        Some(role) => role.is_gait().then_some(Hint::Gait(role)),
        None => {
            let strafes = words(clip).contains(&"strafe".into()) && !says_other(clip);
            (strafes || is_vague(clip, clips)).then_some(Hint::Vague)
        }
    }
}

/// The clips whose names say that they may be `gait` in another direction.
pub fn directional(clips: &[String], gait: Role) -> Vec<String> {
    let may_be = |clip: &&String| match hint(clip, clips) {
        Some(Hint::Gait(role)) => role == gait,
        Some(Hint::Vague) => gait != Role::CrouchWalk,
        None => false,
    };
    let sideways = clips.iter().filter(|clip| may_say_way(clip));
    sideways.filter(may_be).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::{Role::*, *};

    fn assert_cast(clips: &str, expected: &[(Role, &str)]) {
        let mut clips: Vec<_> = clips.split(',').map(String::from).collect();
        let expected: Cast = expected.iter().map(|(r, c)| (*r, c.to_string())).collect();
        assert_eq!(Role::propose(&clips), expected);
        clips.reverse();
        assert_eq!(Role::propose(&clips), expected, "in the other order");
    }

    #[test]
    fn mixamo_names_find_their_roles() {
        assert_cast(
            "Breathing Idle,Walking,Walking Backwards,Running,Fast Run,Crouching Idle,\
             Crouched Walking,Jumping Up,Falling Idle,Hard Landing,Falling To Landing,Left Strafe Walking",
            &[
                (Idle, "Breathing Idle"),
                (Walk, "Walking"),
                (Run, "Running"),
                (Sprint, "Fast Run"),
                (CrouchIdle, "Crouching Idle"),
                (CrouchWalk, "Crouched Walking"),
                (Jump, "Jumping Up"),
                (Fall, "Falling Idle"),
                (Land, "Falling To Landing"),
            ],
        );
    }

    #[test]
    fn a_move_is_no_gait_or_jump() {
        assert_cast(
            "Idle,Running Slide,Vault Jump,Crawl Walk",
            &[(Idle, "Idle")],
        );
    }

    #[test]
    fn the_plainest_name_wins_whatever_its_case_and_prefix() {
        assert_cast(
            "Armature|SwordIdle,Armature|IDLE_01,Armature|RunFwd,Armature|Run_RM,WalkJump,Jump",
            &[
                (Idle, "Armature|IDLE_01"),
                (Run, "Armature|RunFwd"),
                (Jump, "Jump"),
            ],
        );
    }

    #[test]
    fn a_gait_is_found_in_its_other_directions() {
        let clips =
            "Left Strafe,Right Strafe Walking,Running Backward,Left Turn,Run_Back_Right,Run,\
                     Crouch Walk Back,Jump Back";
        let clips: Vec<_> = clips.split(',').map(String::from).collect();
        assert_eq!(
            directional(&clips, Run),
            ["Left Strafe", "Running Backward", "Run_Back_Right"]
        );
        assert_eq!(
            directional(&clips, Walk),
            ["Left Strafe", "Right Strafe Walking"]
        );
        assert_eq!(directional(&clips, CrouchWalk), ["Crouch Walk Back"]);
    }

    #[test]
    fn other_tools_names_find_their_roles() {
        assert_cast(
            "Gallop,Gallop_Jump,Jump_toIdle,Root|Walk,WAIT00,Jog Forward Diagonal,Hard Landing",
            &[
                (Idle, "WAIT00"),
                (Walk, "Root|Walk"),
                (Run, "Gallop"),
                (Jump, "Gallop_Jump"),
                (Land, "Jump_toIdle"),
            ],
        );
    }

    #[test]
    fn a_word_inside_another_is_no_match() {
        assert_cast("Drunk,Island,Chair,Take 001,,走る,Swim_Idle", &[]);
    }
}
