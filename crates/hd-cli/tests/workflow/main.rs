//! The main job, as a user sees it: `hd` run on the sample workspace.

mod cleaning;
mod dxc;
mod edits;
mod freshness;
mod integrated;
mod interruption;
mod lit;
mod locks;
mod machine;
mod mask;
mod one_tree;
mod output;
mod pins;
mod places;
mod prerequisites;
mod reading;
mod refusals;
mod requested;
mod resolution;
mod selectors;
mod settings;
mod shaders;
mod specs;
mod templates;
mod time_limit;
