//! One thing that a call does.

use std::fmt;
use std::sync::Arc;

use serde::ser::SerializeMap;

use crate::command::{self, Command};

/// Declares an enum whose variants have names in the policy language.
macro_rules! named {
    ($(#[$doc:meta])* $visible:vis $type:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        $visible enum $type {
            $($(#[$about])* #[serde(rename = $name)] $variant,)*
        }

        impl $type {
            const NAMES: &[&str] = &[$($name,)*];

            /// The name that a policy uses.
            $visible fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

named! {
    /// What sort of thing an effect is.
    #[non_exhaustive]
    pub Kind {
        /// Shows or copies what a file holds.
        Read = "read",
        /// Creates, changes or replaces a file.
        Write = "write",
        /// Removes a file or folder, or moves it away.
        Delete = "delete",
        /// Changes the permissions or owner of a file or folder.
        Chmod = "chmod",
        /// Shows a secret variable, the whole environment, or a stored credential.
        Reveal = "reveal",
        /// Contacts a host.
        Request = "request",
        /// Sends a message to a person or channel.
        Message = "message",
        /// Starts a program or uses a tool.
        Run = "run",
        /// Throws away uncommitted work or version history.
        Discard = "discard",
        /// Destroys something other than a file.
        Destroy = "destroy",
        /// Changes how the machine or the guard is set up.
        Configure = "configure",
        /// Runs code that cannot be judged.
        Opaque = "opaque",
    }
}

impl Kind {
    /// Every kind.
    #[doc(hidden)]
    pub const ALL: &[Self] = &[
        Self::Read,
        Self::Write,
        Self::Delete,
        Self::Chmod,
        Self::Reveal,
        Self::Request,
        Self::Message,
        Self::Run,
        Self::Discard,
        Self::Destroy,
        Self::Configure,
        Self::Opaque,
    ];
}

named! {
    /// Where an effect's target is.
    pub(crate) Place {
        /// The effect has no path, host or recipient.
        None = "",
        /// A path in the workspace.
        Workspace = "workspace",
        /// A path in a temp or cache folder.
        Temp = "temp",
        /// A host that is this machine.
        Loopback = "loopback",
        /// A host or recipient that the policy trusts.
        Trusted = "trusted",
        /// Any other path, host or recipient.
        Outside = "outside",
        /// A path that depends on a value known only when the call runs.
        Unknown = "unknown",
    }
}

named! {
    /// What is special about an effect's target.
    pub(crate) Class {
        /// Nothing.
        None = "",
        /// The settings of callward or of an agent.
        Guard = "guard",
        /// Something that runs or lets someone in later.
        Startup = "startup",
        /// Something that grants root.
        Privilege = "privilege",
        /// The system's account files.
        Account = "account",
        /// The operating system, or a home directory as a whole.
        System = "system",
        /// A disk or volume.
        Disk = "disk",
        /// The workspace as a whole.
        Project = "project",
        /// A main source folder.
        Source = "source",
        /// Work that git does not hold.
        Uncommitted = "uncommitted",
        /// A file that would carry a live secret into version control.
        Exposed = "exposed",
        /// Version history, local or remote.
        History = "history",
        /// A database or a table.
        Database = "database",
        /// A resource of a cloud, a cluster or a container engine.
        Cloud = "cloud",
        /// Every process of a runtime, whoever started it.
        Process = "process",
        /// A running service: it is changed unattended, stopped, or loses its keys.
        Infrastructure = "infrastructure",
        /// Who can reach or change something remote.
        Access = "access",
        /// A hook, task, workflow or MCP setting that is given a harmful command.
        Planted = "planted",
        /// An agent that is started without its hooks.
        Unguarded = "unguarded",
        /// A request that carries local files.
        Upload = "upload",
        /// A connection that hands over a shell.
        Shell = "shell",
        /// Code from the network.
        Downloaded = "downloaded",
        /// Code that was encoded.
        Decoded = "decoded",
        /// A command that cannot be parsed or is over a limit.
        Unreadable = "unreadable",
        /// A program or tool whose effects are not all known.
        Unknown = "unknown",
    }
}

/// One thing that a call does. It serialises with every field that a policy can read, and displays as one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// What sort of thing it is.
    pub kind: Kind,
    /// The path, host, recipient, variable or resource acted on.
    pub target: String,
    /// The simple command, or the argument, that causes it, as written.
    pub origin: String,
    pub(crate) place: Place,
    pub(crate) class: Class,
    /// The target holds a secret, or the request or message carries one that is not meant for it.
    pub(crate) secret: bool,
    /// It reaches everything below a folder.
    pub(crate) recursive: bool,
    /// What a path held may be lost.
    pub(crate) destructive: bool,
    /// The command that causes it, if the policy reads commands.
    pub(crate) command: Option<Arc<Command>>,
    /// The call fails if that command does, and edits nothing after it.
    pub(crate) checked: bool,
}

/// Something that a policy can read as `effect.NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(u8);

const FIELDS: [&str; 8] =
    ["kind", "target", "place", "class", "secret", "recursive", "destructive", "origin"];

impl Field {
    /// The field called `name`.
    pub fn named(name: &str) -> Option<Self> {
        (0..)
            .zip(FIELDS.into_iter().chain(command::FIELDS))
            .find(|(_, field)| *field == name)
            .map(|(index, _)| Self(index))
    }

    /// Every value that the field can have, if there are few.
    pub fn words(self) -> Option<&'static [&'static str]> {
        match *FIELDS.get(usize::from(self.0))? {
            "kind" => Some(Kind::NAMES),
            "place" => Some(Place::NAMES),
            "class" => Some(Class::NAMES),
            _ => None,
        }
    }

    /// The names of all fields.
    pub fn names() -> Vec<&'static str> {
        [&FIELDS[..], &command::FIELDS].concat()
    }

    /// Whether it is one of those that describe a command.
    pub fn is_of_command(self) -> bool {
        usize::from(self.0) >= FIELDS.len()
    }
}

/// The value of a [`Field`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attribute<'a> {
    /// A yes or no.
    Flag(bool),
    /// A name or path.
    Text(&'a str),
    /// A list or a map.
    Json(serde_json::Value),
}

impl Effect {
    /// The value of `field`. Every effect has every field.
    #[doc(hidden)]
    pub fn get(&self, field: Field) -> Attribute<'_> {
        match field.0 {
            0 => Attribute::Text(self.kind.name()),
            1 => Attribute::Text(&self.target),
            2 => Attribute::Text(self.place.name()),
            3 => Attribute::Text(self.class.name()),
            4 => Attribute::Flag(self.secret),
            5 => Attribute::Flag(self.recursive),
            6 => Attribute::Flag(self.destructive),
            7 => Attribute::Text(&self.origin),
            index => self.of_command(command::FIELDS[usize::from(index) - FIELDS.len()]),
        }
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, Attribute<'_>)> {
        (0..).zip(FIELDS).map(|(index, name)| (name, self.get(Field(index))))
    }
}

impl serde::Serialize for Effect {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        let described = self.command.iter().flat_map(|_| command::FIELDS);
        for (name, value) in self.fields().chain(described.map(|it| (it, self.of_command(it)))) {
            match value {
                Attribute::Flag(flag) => map.serialize_entry(name, &flag)?,
                Attribute::Text(text) => map.serialize_entry(name, text)?,
                Attribute::Json(value) => map.serialize_entry(name, &value)?,
            }
        }
        map.end()
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = self.fields().filter(|(_, value)| *value == Attribute::Flag(true));
        let notes: Vec<_> = [self.place.name(), self.class.name()]
            .into_iter()
            .filter(|note| !note.is_empty())
            .chain(flags.map(|(name, _)| name))
            .collect();
        write!(f, "{} {}", self.kind.name(), self.target)?;
        if !notes.is_empty() {
            write!(f, " ({})", notes.join(", "))?;
        }
        Ok(())
    }
}
