//! What a clip is for, and which clip's name suggests it.

use std::collections::BTreeMap;

/// A state of the locomotion state machine.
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

/// The name of the clip that plays each role. A role that is left out gets no state.
pub type Cast = BTreeMap<Role, String>;

/// Words that say nothing of what a clip shows.
const NEUTRAL: &str = "loop looping cycle fwd forward forwards f a in place inplace ip anim \
    animation armature mixamo com layer base default normal standard standing built";
/// Words that rule a clip out: it goes another way, travels by root motion, or shows something else.
const UNFIT: &str =
    "back backward backwards bwd left right strafe turn rm root to stop attack hit \
    death die swim sit sitting lie climb pose shoot aim reload punch kick roll wall hang over \
    slide crawl vault mantle ladder";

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

    /// The name of its state.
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
            Self::Idle => ("idle", "Idle", "idle,stand,survey,breathing,rest"),
            Self::Walk => ("walk", "Walk", "walk"),
            Self::Run => ("run", "Run", "run,jog"),
            Self::Sprint => ("sprint", "Sprint", "sprint,fast run"),
            Self::CrouchIdle => ("crouch_idle", "Crouch", "crouch idle,sneak idle,crouch"),
            Self::CrouchWalk => ("crouch_walk", "Crouch walk", "crouch walk,crouch fwd,crouch forward,crouch move,sneak"),
            Self::JumpStart => ("jump_start", "Take-off", "jump start,jump begin,take off,takeoff"),
            Self::Jump => ("tucked_air", "Jump", "jump up,jump,tucked air"),
            Self::Fall => ("fall", "Fall", "fall,fall idle,jump loop,jump idle,air loop,air idle,air,airborne"),
            Self::Land => ("land", "Land", "land,jump land,air land,fall land,jump end"),
        }
    }

    pub(crate) fn plays_once(self) -> bool {
        matches!(self, Self::JumpStart | Self::Jump | Self::Land)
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
        let listed = |list: &str, word: &String| list.split(' ').any(|entry| entry == word);
        let mut best = BTreeMap::new();
        for clip in clips {
            let words = words(clip);
            if words.iter().any(|word| listed(UNFIT, word)) {
                continue;
            }
            // The longest phrase wins, so that "Jump_Idle" is no idle. Of equals the later role
            // does: "Walk_Jump" is a jump. But "air_jump" is one too, and "air" says least.
            let claims = Self::ALL.map(|role| Some((role, role.claim(&words)?)));
            let is_vague = |role, rank| role == Self::Fall && rank > 0;
            let claim = claims.into_iter().flatten();
            let claim =
                claim.max_by_key(|(role, (length, rank))| (*length, !is_vague(*role, *rank)));
            let Some((role, (length, rank))) = claim else {
                continue;
            };
            let telling = words.iter().filter(|word| !listed(NEUTRAL, word)).count();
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

pub const HARD_LANDING: &str = "hard land,heavy land";
pub const SLIDE: &str = "slide,slide loop,slope slide,slide down";

/// The words that say what a clip shows.
pub fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|word| NEUTRAL.split(' ').all(|neutral| neutral != word));
    words
}

/// The first clip whose name says one of the phrases and no more.
pub fn best_named(clips: &[String], phrases: &str) -> Option<String> {
    let says = |clip: &&String| {
        let words = telling_words(clip);
        phrases.split(',').any(|phrase| {
            let parts = phrase.split(' ');
            parts.clone().count() == words.len()
                && parts
                    .into_iter()
                    .all(|part| words.iter().any(|word| word == part))
        })
    };
    clips.iter().find(says).cloned()
}

/// The clips whose names say that they are `gait` in another direction, with the degrees to the right.
pub fn directional(clips: &[String], gait: Role) -> Vec<(String, f32)> {
    const BACK: [&str; 4] = ["back", "backward", "backwards", "bwd"];
    let way = |clip: &String| {
        let mut words = words(clip);
        let mut take = |names: &[&str]| {
            words
                .extract_if(.., |word| names.contains(&word.as_str()))
                .count()
                > 0
        };
        let right = f32::from(take(&["right"])) - f32::from(take(&["left"]));
        let (is_back, strafes) = (take(&BACK), take(&["strafe", "strafing"]));
        let rest = words.join(" ");
        // Mixamo's plain strafes are runs.
        let is_plain = strafes && telling_words(&rest).is_empty();
        let role = Role::propose(&[rest])
            .into_keys()
            .next()
            .or(is_plain.then_some(Role::Run))?;
        let role = if role == Role::CrouchIdle {
            Role::CrouchWalk
        } else {
            role
        };
        let angle = match (is_back, right) {
            (false, 0.0) => return None,
            (false, _) => 90.0 * right,
            (true, 0.0) => 180.0,
            (true, _) => 135.0 * right,
        };
        (role == gait).then(|| (clip.clone(), angle))
    };
    clips.iter().filter_map(way).collect()
}

/// "Armature|CrouchWalking_02" has the words armature, crouch and walk.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
        after_lower = letter.is_lowercase();
    }
    let stem = |word| match word {
        "running" => "run",
        "jogging" => "jog",
        "sliding" => "slide",
        "crouched" => "crouch",
        "swimming" => "swim",
        "climbing" | "hanging" | "crawling" | "treading" | "vaulting" => {
            word.trim_end_matches("ing")
        }
        "walking" | "sprinting" | "crouching" | "sneaking" | "jumping" | "falling" | "landing" => {
            word.trim_end_matches("ing")
        }
        _ => word,
    };
    spaced
        .split_whitespace()
        .map(stem)
        .map(Into::into)
        .collect()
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
             Crouched Walking,Jumping Up,Falling Idle,Hard Landing,Left Strafe Walking",
            &[
                (Idle, "Breathing Idle"),
                (Walk, "Walking"),
                (Run, "Running"),
                (Sprint, "Fast Run"),
                (CrouchIdle, "Crouching Idle"),
                (CrouchWalk, "Crouched Walking"),
                (Jump, "Jumping Up"),
                (Fall, "Falling Idle"),
                (Land, "Hard Landing"),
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
        let angles =
            |gait| Vec::from_iter(directional(&clips, gait).into_iter().map(|found| found.1));
        assert_eq!(angles(Run), [-90.0, 180.0, 135.0]);
        assert_eq!(angles(Walk), [90.0]);
        assert_eq!(angles(CrouchWalk), [180.0]);
    }

    #[test]
    fn a_word_inside_another_is_no_match() {
        assert_cast("Drunk,Island,Chair,Take 001,,走る,Swim_Idle", &[]);
    }
}
