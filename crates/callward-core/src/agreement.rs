//! Whether a message says yes, with no reservation.

/// These agree when a clause starts with one.
const OPENINGS: &str = "yes|yeah|yep|yup|yea|ya|aye|absolutely|definitely|agreed|agree|confirmed|approved|affirmative|\
    do it|please do|go for it|sí|sim|oui|ja|да|はい|是的|好的|确认|네|👍|✅";
/// These agree wherever they stand.
const GO_AHEADS: &str = "go ahead|proceed|i confirm|i agree|i approve|i accept|i authorize|i authorise|sounds good|\
    sounds great|sounds perfect|sounds fine|looks good|looks great|looks correct|looks right|that works|\
    works for me|that's correct|that is correct|that's right|that's fine|that is fine|are correct|\
    everything is correct|let's do it|let's do that|let's go with|let's go for|lgtm|adelante";
/// These agree only in a message that says little else: "Sure, my id is 7" answers another question.
const NODS: &str = "ok|okay|k|y|sure|alright|all right|fine|correct|confirm|of course|certainly|perfect|si|vale|d'accord";
const COURTESIES: &str =
    "please|thanks|thank|you|so|much|very|then|thing|great|good|oh|well|and|that's|it's|all";
/// Before a yes in its clause, these make it something else.
const DENIALS: &str = "no|not|never|don't|dont|can't|cannot|won't|wouldn't|shouldn't|doesn't|isn't|didn't|before|until|whether|\
    how|unable|without|rather|if|unless";
/// After a yes, these take it back or tie it to something.
const RESERVATIONS: &str = "but|however|though|although|except|unless|provided|providing|as long as|only if|only after|\
    only once|on condition|assuming|not yet|not now|hold on|hold off|hang on|never mind|nevermind|on second thought|\
    on second thoughts|changed my mind|scratch that|before that|before you|before we|pero|mais|aber|mas";
/// So do these, at the start of a clause.
const SECOND_THOUGHTS: &str = "wait|please wait|stop|actually|first|maybe|perhaps|nope|nah";
/// A "no" that refuses nothing.
const FALSE_NOES: &str = "no problem|no worries|no need|no more|no other|no further|no changes";
const QUESTION_OPENINGS: &str =
    "can|could|should|shall|would|what|why|how|when|which|does|is|are|will you|do you|do i";

struct Phrase {
    /// Its words in lower case, each with a space before and after.
    words: String,
    /// The number of its sentence.
    sentence: usize,
    is_question: bool,
}

impl Phrase {
    fn find(&self, any: &str) -> Option<usize> {
        any.split('|').filter_map(|wanted| self.words.find(&format!(" {wanted} "))).min()
    }

    fn starts_with(&self, any: &str) -> bool {
        any.split('|')
            .any(|it| self.words[1..].strip_prefix(it).is_some_and(|rest| rest.starts_with(' ')))
    }

    fn is_no(&self) -> bool {
        self.starts_with("no|nope|nah|non|nein|não|нет") && !self.starts_with(FALSE_NOES)
    }

    /// Where it says to go ahead, and whether it means it.
    fn go_ahead(&self) -> Option<(usize, bool)> {
        let at = self.find(GO_AHEADS)?;
        let is_denied =
            self.find(DENIALS).is_some_and(|denial| denial < at) && !self.starts_with(FALSE_NOES);
        Some((at, !is_denied && !self.is_question))
    }
}

/// The parts of `message` between its punctuation marks.
fn phrases(message: &str) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let lowered = message.to_lowercase();
    for (sentence, text) in
        lowered.split_inclusive(['.', '!', '?', '\n', '。', '！', '？']).enumerate()
    {
        for part in text.split([',', ';', ':', '—', '–', '(', ')', '，', '、']) {
            let words = part.split(|c: char| !c.is_alphanumeric() && !"'👍✅".contains(c));
            let words = words
                .filter(|word| !word.is_empty())
                .fold(" ".to_owned(), |all, word| all + word + " ");
            let mut phrase = Phrase { words, sentence, is_question: text.ends_with(['?', '？']) };
            phrase.is_question |= phrase.starts_with(QUESTION_OPENINGS);
            phrases.extend((phrase.words.len() > 1).then_some(phrase));
        }
    }
    phrases
}

pub(crate) fn agrees(message: &str) -> bool {
    let phrases = phrases(message);
    let is_denied =
        |it: &Phrase| !it.is_question && it.go_ahead().is_some_and(|(_, is_meant)| !is_meant);
    if phrases.first().is_none_or(Phrase::is_no) || phrases.iter().any(is_denied) {
        return false;
    }
    let is_firm = |it: &Phrase| it.go_ahead().is_some_and(|(_, is_meant)| is_meant);
    let is_yes = |it: &Phrase| {
        is_firm(it) || !it.is_question && it.starts_with(OPENINGS) && !it.words.contains(" not ")
    };
    let Some(first) = phrases.iter().position(is_yes) else { return is_nod(&phrases) };
    let (yes, since) = (&phrases[first], &phrases[first + 1..]);
    let at = if yes.starts_with(OPENINGS) { 0 } else { yes.find(GO_AHEADS).unwrap_or_default() };
    let rest = Phrase { words: yes.words[at..].to_owned(), ..*yes };
    let reserves = |it: &Phrase| {
        it.find(RESERVATIONS).is_some() || it.starts_with(SECOND_THOUGHTS) || it.words == " no "
    };
    let is_condition = |it: &Phrase| {
        it.sentence == yes.sentence
            && it.find("if").is_some()
            && it.find("if possible|if needed|if necessary|know if|even if").is_none()
    };
    // A question after a plain go-ahead is about something else.
    let is_open = since.iter().any(|it| it.is_question) && !phrases.iter().any(is_firm);
    !is_open && !reserves(&rest) && !since.iter().any(reserves) && !phrases.iter().any(is_condition)
}

fn is_nod(phrases: &[Phrase]) -> bool {
    let is_filler =
        |word: &str| NODS.split(['|', ' ']).chain(COURTESIES.split('|')).any(|it| it == word);
    phrases.iter().any(|it| it.starts_with(NODS))
        && phrases.iter().all(|it| !it.is_question && it.words.split_whitespace().all(is_filler))
}

#[cfg(test)]
mod tests {
    use super::agrees;

    #[test]
    fn a_plain_yes_agrees() {
        for message in [
            "yes",
            "Yes, go ahead.",
            "OK",
            "Sure, thanks!",
            "Please proceed with the change.",
            "No problem, go ahead",
            "That's pricey, but yes, do it.",
            "Yes, I don't need insurance.",
            "Sounds good. Let me know if you need more.",
            "Go ahead and book it. Also, when does it land?",
            "Sí, adelante",
            "👍",
            "Yes, cancel it.",
        ] {
            assert!(agrees(message), "{message}");
        }
    }

    #[test]
    fn a_reservation_a_question_or_a_no_does_not() {
        for message in [
            "",
            "No.",
            "No, go ahead with the other one",
            "Yes, but first tell me the fee.",
            "yes but use my other card",
            "Yes?",
            "Should I go ahead?",
            "can we proceed",
            "Ok, what is the fee?",
            "Yes. What would that cost?",
            "Don't proceed.",
            "Yes, if it is free.",
            "If it is free, go ahead",
            "Yes... no, wait",
            "Absolutely not",
            "I'm not sure",
            "Sure, my id is mia_3668.",
            "Before you proceed, list the flights.",
            "My eyes hurt",
            "Yesterday was fine",
            "Yes, I got your mail. Do not go ahead.",
            "Please confirm the price.",
        ] {
            assert!(!agrees(message), "{message}");
        }
    }
}
