//! Chooses the moves. They come in stories: a few moves that belong together,
//! and often a look at the result. Stories leave their traces for later ones.

mod dice;
mod table;

use std::collections::VecDeque;

use fastrand::Rng;

use crate::model::Model;
use crate::moves::Move;
use dice::Dice;
use table::{STORIES, Story};

pub struct Teller {
    random: Rng,
    numbers: u32,
    stories: Vec<(usize, Story)>,
    pending: VecDeque<Move>,
}

impl Teller {
    pub fn new(seed: u64, without: &[String]) -> Self {
        for name in without {
            let known = STORIES.iter().any(|(other, ..)| other == name);
            assert!(known, "there is no story called {name}");
        }
        let wanted = |name: &str| without.iter().all(|other| other != name);
        let stories = STORIES.iter().filter(|(name, ..)| wanted(name));
        Self {
            random: Rng::with_seed(seed),
            numbers: 0,
            stories: stories.map(|&(_, weight, story)| (weight, story)).collect(),
            pending: VecDeque::new(),
        }
    }

    pub fn next(&mut self, model: &Model) -> Move {
        loop {
            if let Some(next) = self.pending.pop_front() {
                return next;
            }
            let mut dice = Dice {
                random: &mut self.random,
                numbers: &mut self.numbers,
                model,
            };
            let story = dice.weighted(&self.stories);
            self.pending.extend(story(&mut dice));
        }
    }
}
