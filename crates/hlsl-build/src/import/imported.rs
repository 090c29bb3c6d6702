//! From a pasted command to the options of a profile.

use super::argument::Argument;
use super::layout::{Checkouts, Layout};
use super::note::{self, Note, NoteKind};
use super::places::{Places, tidy};
use super::{Command, Difference, Error, difference, source, stand_in, unread};
use crate::{Template, TemplateName};

/// A command, made fit to run here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    template: TemplateName,
    source: Option<String>,
    flags: Vec<String>,
    notes: Vec<Note>,
}

impl Command {
    /// The source directory on the reporter's machine, if the command names one.
    pub fn source(&self) -> Option<String> {
        Some(source::take(&mut Argument::parse(self.arguments()).ok()?)?.directory)
    }

    /// The project that the command configures, if it shows that.
    pub fn template(&self) -> Option<TemplateName> {
        let source = tidy(&self.source().unwrap_or_default()).to_ascii_lowercase();
        let directory = source.rsplit('/').next().unwrap_or("");
        let mentions = |part: &str| self.arguments().iter().any(|word| word.contains(part));
        // `<path to the offload test suite>` has the name anywhere in it.
        let described = stand_in::leading_word(directory)
            .map_or(String::new(), |it| it.replace([' ', '_'], "-"));
        let is_named = |names: &[&str]| {
            (names.iter()).any(|name| directory.starts_with(name) || described.contains(name))
        };
        if is_named(&["directxshadercompiler", "directx-shader-compiler", "dxc"])
            || mentions("PredefinedParams.cmake")
        {
            Some(TemplateName::Dxc)
        } else if is_named(&["offload-test", "offloadtest"]) {
            Some(TemplateName::Offload)
        } else if is_named(&["llvm", "clang"]) || mentions("LLVM_ENABLE_PROJECTS") {
            Some(TemplateName::Llvm)
        } else {
            None
        }
    }

    /// The command as a profile for `template`. This looks for files, and runs
    /// nothing.
    pub fn import(&self, template: TemplateName, checkouts: &Checkouts) -> Result<Imported, Error> {
        let mut arguments =
            Argument::parse(self.arguments()).map_err(|option| Error::MissingValue {
                line: self.line(),
                option: option.into(),
            })?;
        let mut imported = Imported {
            template,
            source: None,
            flags: Vec::new(),
            notes: self.notes.clone(),
        };
        let found = source::take(&mut arguments);
        let their_source = found.as_ref().map(|it| it.directory.as_str());
        let arguments = imported.rejoin(arguments);
        let layout = Layout::new(&arguments, their_source, template, checkouts);
        imported.source = layout.subproject.clone().filter(|name| name != "llvm");
        if template == TemplateName::Llvm && layout.subproject.is_none() {
            let theirs = their_source.unwrap_or(".");
            imported.note(NoteKind::UnknownSource, theirs);
        } else if let Some(guess) = found.as_ref().filter(|it| it.is_guess) {
            imported.note(NoteKind::GuessedSource, &guess.directory);
        }
        // Otherwise an `install` target would write to the system.
        if !arguments
            .iter()
            .any(|argument| sets(argument, "CMAKE_INSTALL_PREFIX"))
        {
            let prefix = "-DCMAKE_INSTALL_PREFIX=${HD_INSTALL_PREFIX}";
            imported.flags.push(prefix.into());
        }
        let uses_ninja = arguments
            .iter()
            .any(|argument| argument.value_of("-G") == Some("Ninja"));
        for argument in &arguments {
            if needs_other_generator(argument, uses_ninja) {
                imported.note(NoteKind::OtherGenerator, argument);
            } else {
                imported.add(argument, &layout);
            }
        }
        imported
            .notes
            .sort_by_key(|note| (!note.kind.is_left_out(), note.kind));
        Ok(imported)
    }
}

impl Imported {
    /// The template that the profile replaces.
    pub fn template(&self) -> TemplateName {
        self.template
    }

    /// The source directory within the checkout, unless it is the usual one.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The options in their order, one word each, with placeholders.
    pub fn flags(&self) -> &[String] {
        &self.flags
    }

    /// What was left out or deserves a look, grouped by kind.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How the options differ from a template's.
    pub fn differences(&self, template: &Template) -> Vec<Difference> {
        difference::between(&template.arguments().words(), &self.flags)
    }

    fn note(&mut self, kind: NoteKind, argument: impl ToString) {
        let argument = argument.to_string();
        self.notes.push(Note { kind, argument });
    }

    /// A stray quote can put options into a value that is replaced by ours.
    fn note_swallowed(&mut self, theirs: &str, ours: &str) {
        if theirs
            .lines()
            .any(|line| unread::options_in(line).is_some())
            && ours.lines().all(|line| unread::options_in(line).is_none())
        {
            self.note(NoteKind::Stray, theirs);
        }
    }

    fn rejoin(&mut self, arguments: Vec<Argument>) -> Vec<Argument> {
        let mut whole = Vec::new();
        let mut pieces = arguments.into_iter().peekable();
        while let Some(mut argument) = pieces.next() {
            let absorbed = std::iter::from_fn(|| pieces.next_if(|next| argument.absorb(next)));
            if absorbed.count() > 0 {
                self.note(NoteKind::Rejoined, &argument);
            }
            whole.push(argument);
        }
        whole
    }

    fn add(&mut self, argument: &Argument, layout: &Layout) {
        let (name, value) = match argument {
            Argument::Option {
                flag: "-S" | "-B",
                value,
            } => return self.note_swallowed(value, ""),
            Argument::Option {
                flag: "--preset", ..
            } => return self.note(NoteKind::MissingFile, argument),
            Argument::Word(word) if stand_in::is_in(word) => {
                return self.note(NoteKind::NoValue, argument);
            }
            _ if argument.is_malformed() => return self.note(NoteKind::Stray, argument),
            Argument::Word(word) => ("", word.as_str()),
            Argument::Option { flag, value } => (*flag, value.as_str()),
            Argument::Define { .. } => argument.variable().unwrap_or_default(),
        };
        let is_script = name == "-C"
            || name.ends_with("TOOLCHAIN_FILE")
            || name.starts_with("CMAKE_USER_MAKE_RULES_OVERRIDE")
            || (name.starts_with("CMAKE_PROJECT_") && name.contains("_INCLUDE"));
        let ours = if (is_script || name.ends_with("PROFDATA_FILE")) && !value.is_empty() {
            let Some(file) = layout.find_file(value) else {
                return self.note(NoteKind::MissingFile, argument);
            };
            if is_script && !file.starts_with("${HD_") {
                self.note(NoteKind::Program, argument);
            }
            file
        } else {
            layout.relocate(name, value)
        };
        self.note_swallowed(value, &ours);
        if note::lacks_value(name, &ours) {
            return self.note(NoteKind::NoValue, argument);
        }
        for kind in note::about(name, &ours) {
            self.note(kind, argument);
        }
        let whole = argument.to_string();
        let head = Places::default().relocate(&whole[..whole.len() - value.len()]);
        self.flags.push(head + &ours);
    }
}

fn sets(argument: &Argument, name: &str) -> bool {
    argument.variable().is_some_and(|(set, _)| set == name)
}

fn needs_other_generator(argument: &Argument, uses_ninja: bool) -> bool {
    match argument {
        Argument::Option { flag: "-G", value } => value != "Ninja",
        Argument::Option {
            flag: "-A" | "-T", ..
        } => true,
        _ if sets(argument, "CMAKE_MAKE_PROGRAM") => !uses_ninja,
        _ => {
            sets(argument, "CMAKE_GENERATOR_PLATFORM") || sets(argument, "CMAKE_GENERATOR_TOOLSET")
        }
    }
}
