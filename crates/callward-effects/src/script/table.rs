//! What each language's functions do. Teaching callward a function is one entry here.

use super::Language::{self, Node, Perl, Php, Python, Ruby};
use super::token::BACKTICKS;
use super::value::{Origin, Shape, Value};

/// What a function does with its arguments. A method's object counts as its first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// Opens a path in a mode.
    Open,
    /// Perl's `open`, which names its handle first.
    OpenHandle,
    Read,
    /// Reads a file of variables; given no path, it finds `.env` by itself.
    Settings,
    Write,
    Append,
    Delete,
    DeleteTree,
    Copy,
    Move,
    /// Makes its second path a link to its first.
    Link,
    /// Changes the mode of a path, given at this place among the two arguments.
    Chmod(usize),
    /// Packs the folder in this argument into an archive.
    Archive(usize),
    ChangeDirectory,
    /// Runs a command line, or a program with its arguments.
    Run,
    /// Runs a program, given with an argument list that starts with its name again.
    Exec,
    /// Runs code in the same language.
    Evaluate,
    /// Loads a `.env` file, and gives its settings under `parsed`.
    LoadedSettings,
    Print,
    Request,
    /// A request by this HTTP method, which is meant to change something.
    Change(&'static str),
    Download,
    Socket,
    /// Makes a descriptor a standard stream.
    Redirect,
    Variable,
    /// Gives the module that its argument names.
    Import,
    /// Gives the member that its second argument names.
    Member,
    /// Joins the parts of a path.
    Join,
    Parent,
    /// Gives something inside a folder.
    Inside,
    /// Gives its first argument, near enough.
    Same,
    /// Gives the items of a list, or the keys of a map.
    Items,
    /// Splits a command line into its words.
    Split,
    /// Fills the slots of a template.
    Format,
    /// Gives its arguments' content in another form.
    Convert,
    /// Gives a text in double quotes, and anything else as `Convert` does.
    Quote,
    /// Gives the keys and values of a map.
    Pairs,
    /// Gives the values of a map.
    Values,
    /// Connects to a database that may be a file.
    Database,
    /// Gives a fact about its argument that shows nothing of its content.
    Measure,
    Decode,
    /// Gives this path.
    Path(&'static str),
    /// Reads standard input.
    Input,
}

use Action::*;

const HOME: Action = Path("~");
const CURRENT: Action = Path(".");
const TEMP: Action = Path("/tmp");
const NEW_TEMP: Action = Path("/tmp/_");

/// What the function `name` of the module or class `owner` does; a global one has no owner.
pub(super) fn function(language: Language, owner: &str, name: &str) -> Option<Action> {
    match (language, owner, name) {
        (_, "", BACKTICKS) => Some(Run),
        (_, "" | "builtins" | "__builtins__" | "Kernel" | "globalThis" | "global", "eval") => {
            Some(Evaluate)
        }
        (Python, "builtins" | "__builtins__", _) => python("", name),
        (Python, ..) => python(owner, name),
        (Node, ..) => node(owner, name),
        (Ruby, "Kernel", _) => ruby("", name),
        (Ruby, ..) => ruby(owner, name),
        (Perl, ..) => perl(owner, name),
        (Php, "", _) => php(name),
        _ => None,
    }
}

fn python(owner: &str, name: &str) -> Option<Action> {
    Some(match (owner, name) {
        ("" | "io" | "codecs" | "os" | "gzip", "open") | ("io", "FileIO") => Open,
        (_, "dotenv_values") => Settings,
        ("linecache", "getline" | "getlines") | ("fileinput", "input") => Read,
        ("os", "truncate") => Write,
        ("os", "remove" | "unlink" | "rmdir" | "removedirs") => Delete,
        (_, "rmtree" | "remove_tree" | "send2trash") => DeleteTree,
        ("shutil", "copy" | "copy2" | "copyfile" | "copytree") => Copy,
        ("shutil", "move") | ("os", "rename" | "replace") => Move,
        ("os", "symlink" | "link") => Link,
        ("os", "chmod") => Chmod(1),
        ("shutil", "make_archive") => Archive(2),
        ("os", "chdir") => ChangeDirectory,
        ("" | "os" | "posix", "system" | "popen")
        | ("subprocess", "run" | "call")
        | (_, "Popen" | "check_call" | "check_output" | "getoutput" | "getstatusoutput")
        | ("asyncio", "create_subprocess_shell" | "create_subprocess_exec")
        | ("pty" | "pexpect", "spawn" | "run") => Run,
        ("os", "execl" | "execlp" | "execv" | "execvp" | "execve" | "execvpe" | "posix_spawn") => {
            Exec
        }
        ("", "exec") => Evaluate,
        ("", "print" | "pprint" | "exit" | "Exception")
        | ("pprint", "pprint" | "pp")
        | ("stdout" | "stderr" | "buffer" | "os", "write" | "writelines")
        | ("json" | "yaml", "dump")
        | ("sys", "exit")
        | ("logging", "debug" | "info" | "warning" | "error") => Print,
        ("requests" | "httpx", "get" | "head" | "request" | "Session" | "Client")
        | ("" | "request" | "urllib2", "Request")
        | (_, "urlopen" | "HTTPConnection" | "HTTPSConnection" | "PoolManager" | "ClientSession")
        | ("smtplib" | "ftplib", "SMTP" | "SMTP_SSL" | "FTP")
        | ("socket", "gethostbyname" | "getaddrinfo") => Request,
        ("requests" | "httpx", name) if let Some(method) = changing_method(name) => Change(method),
        (_, "urlretrieve") => Download,
        ("" | "socket", "socket" | "create_connection") => Socket,
        (_, "dup2") => Redirect,
        (_, "getenv" | "getenvb") => Variable,
        (_, "__import__" | "import_module") => Import,
        ("", "getattr") => Member,
        ("path", "join") | (_, "Path" | "PurePath" | "PosixPath") => Join,
        ("path", "dirname") => Parent,
        ("os", "walk" | "scandir") => Inside,
        ("path", "expanduser" | "expandvars" | "abspath" | "realpath" | "normpath")
        | ("glob", "glob" | "iglob")
        | ("textwrap", "dedent")
        | ("shlex", "quote")
        | ("" | "sqlalchemy" | "sql", "text" | "SQL")
        | ("", "str" | "compile") => Same,
        ("", "sorted" | "list" | "tuple" | "set" | "reversed") => Items,
        ("shlex", "split") => Split,
        ("", "dict" | "repr" | "bytes" | "map" | "filter" | "enumerate")
        | (
            _,
            "dumps" | "pformat" | "b64encode" | "urlsafe_b64encode" | "hexlify" | "urlencode"
            | "quote",
        ) => Convert,
        ("", "len" | "bool" | "int" | "type" | "any" | "all" | "isinstance") => Measure,
        ("base64", _) if name.contains("decode") => Decode,
        ("" | "codecs", "decode" | "chr")
        | (_, "b64decode" | "unhexlify" | "a2b_base64" | "fromhex" | "decompress")
        | ("marshal", "loads") => Decode,
        ("Path", "home") => HOME,
        ("Path", "cwd") | ("os", "getcwd") => CURRENT,
        ("tempfile", "gettempdir") => TEMP,
        ("tempfile", "mkdtemp" | "mktemp" | "TemporaryDirectory") => NEW_TEMP,
        ("sqlite3" | "aiosqlite" | "duckdb", "connect") | (_, "create_engine") => Database,
        ("", "input") => Input,
        _ => return None,
    })
}

fn node(owner: &str, name: &str) -> Option<Action> {
    let is_files = matches!(owner, "fs" | "promises" | "fs-extra" | "Deno");
    Some(match (owner, name.strip_suffix("Sync").unwrap_or(name)) {
        (_, "open") if is_files => Open,
        (_, "readFile" | "readTextFile" | "createReadStream") => Read,
        (_, "writeFile" | "writeTextFile" | "createWriteStream" | "outputFile")
        | ("Bun", "write") => Write,
        (_, "truncate") if is_files => Write,
        (_, "appendFile") => Append,
        ("fs-extra", "remove" | "emptyDir") | (_, "rimraf") | ("rimraf", "sync") => DeleteTree,
        (_, "unlink" | "rm" | "rmdir" | "remove") if is_files || name.ends_with("Sync") => Delete,
        (_, "copyFile" | "cp" | "copy") if is_files => Copy,
        (_, "rename" | "move") if is_files => Move,
        (_, "symlink" | "link") if is_files => Link,
        (_, "chmod") => Chmod(1),
        (_, "chdir") => ChangeDirectory,
        (
            "" | "child_process" | "Bun" | "bun" | "zx" | "shelljs" | "execa",
            "exec" | "execFile" | "spawn" | "execa" | "$",
        )
        | ("Deno", "run" | "Command") => Run,
        ("", "Function")
        | ("vm", "runInThisContext" | "runInNewContext" | "runInContext" | "Script") => Evaluate,
        ("console", _) | ("stdout" | "stderr", "write") | ("", "Error") => Print,
        (_, "fetch" | "axios" | "got" | "WebSocket")
        | ("http" | "https" | "axios", "get" | "request")
        | ("dns", "lookup" | "resolve") => Request,
        ("axios" | "got", name) if let Some(method) = changing_method(name) => Change(method),
        ("dotenv", "config" | "configDotenv") => LoadedSettings,
        ("net" | "tls" | "Deno", "connect" | "createConnection" | "Socket") => Socket,
        ("" | "mainModule" | "module", "require" | "import") | ("process", "getBuiltinModule") => {
            Import
        }
        ("path", "join" | "resolve") => Join,
        ("path", "dirname") => Parent,
        ("Buffer", "from")
        | ("", "String" | "URL" | "promisify")
        | ("util", "promisify")
        | ("path", "normalize")
        | ("Bun", "file") => Same,
        ("Promise", "all" | "allSettled" | "resolve")
        | ("Array", "from")
        | ("", "Set" | "Map")
        | ("sql", "raw") => Same,
        ("JSON", "stringify") => Quote,
        ("Object", "entries") => Pairs,
        ("Object", "values") => Values,
        ("" | "sqlite" | "sqlite3", "Database") | ("", "better-sqlite3") => Database,
        ("Object", "assign" | "fromEntries")
        | ("util", "inspect")
        | ("", "btoa" | "encodeURIComponent" | "URLSearchParams") => Convert,
        ("Object", "keys") | ("", "Boolean") => Measure,
        ("", "atob" | "unescape") | ("String", "fromCharCode") | ("zlib", "inflate" | "gunzip") => {
            Decode
        }
        ("os", "homedir") => HOME,
        ("process" | "Deno", "cwd") => CURRENT,
        ("os", "tmpdir") => TEMP,
        (_, "mkdtemp" | "makeTempDir") => NEW_TEMP,
        _ => return None,
    })
}

/// The HTTP method that `name` spells in any case, if that changes something.
pub(super) fn changing_method(name: &str) -> Option<&'static str> {
    ["POST", "PUT", "PATCH", "DELETE"].into_iter().find(|method| method.eq_ignore_ascii_case(name))
}

fn ruby(owner: &str, name: &str) -> Option<Action> {
    Some(match (owner, name) {
        ("" | "File" | "IO", "open") | ("File", "new") => Open,
        ("File" | "IO", "read" | "readlines" | "binread" | "foreach") | ("YAML", "load_file") => {
            Read
        }
        ("File" | "IO", "write" | "binwrite" | "truncate") => Write,
        ("File" | "Dir", "delete" | "unlink" | "rmdir")
        | ("FileUtils", "rm" | "rm_f" | "remove") => Delete,
        (
            _,
            "rm_rf" | "rm_r" | "rmtree" | "remove_dir" | "remove_entry" | "remove_entry_secure",
        ) => DeleteTree,
        ("FileUtils", "cp" | "cp_r" | "copy" | "copy_file") => Copy,
        ("FileUtils", "mv" | "move") | ("File", "rename") => Move,
        ("FileUtils", "ln_s" | "ln_sf") | ("File", "symlink") => Link,
        ("File" | "FileUtils", "chmod") => Chmod(0),
        ("Dir", "chdir") | ("FileUtils", "cd") => ChangeDirectory,
        ("" | "Process" | "PTY", "system" | "exec" | "spawn") | ("IO", "popen") | ("Open3", _) => {
            Run
        }
        ("", "instance_eval") => Evaluate,
        ("", "puts" | "print" | "p" | "pp" | "printf" | "warn" | "abort" | "raise")
        | ("STDOUT" | "STDERR" | "$stdout" | "$stderr", "puts" | "print" | "write") => Print,
        ("HTTP", "get" | "get_response" | "start" | "new") | ("URI", "open") => Request,
        ("HTTP", "post" | "post_form") => Change("POST"),
        ("TCPSocket" | "Socket", "new" | "open" | "tcp") => Socket,
        (_, "reopen") => Redirect,
        ("File", "join") | ("Pathname", "new") | ("", "Pathname") => Join,
        ("File", "dirname") => Parent,
        ("File", "expand_path" | "realpath") | ("Dir", "glob") | ("URI", "parse") | ("", "URI") => {
            Same
        }
        ("", "sprintf" | "format") => Format,
        ("JSON" | "YAML", "generate" | "pretty_generate" | "dump")
        | ("Base64", "encode64" | "strict_encode64") => Convert,
        ("Base64", _) | ("Inflate", "inflate") => Decode,
        ("Dir", "home") => HOME,
        ("Dir", "pwd") => CURRENT,
        ("Dir", "tmpdir") => TEMP,
        ("Dir", "mktmpdir") => NEW_TEMP,
        ("", "gets") => Input,
        _ => return None,
    })
}

fn perl(owner: &str, name: &str) -> Option<Action> {
    Some(match (owner, name) {
        ("" | "CORE", "open") => OpenHandle,
        (_, "read_file" | "read_text") => Read,
        (_, "write_file" | "write_text" | "truncate") => Write,
        (_, "unlink" | "rmdir") => Delete,
        (_, "rmtree" | "remove_tree") => DeleteTree,
        ("" | "Copy", "copy" | "cp") => Copy,
        ("" | "Copy", "rename" | "move" | "mv") => Move,
        ("", "symlink" | "link") => Link,
        ("", "chmod") => Chmod(0),
        ("", "chdir") => ChangeDirectory,
        ("" | "CORE", "system" | "exec" | "readpipe") => Run,
        ("", "print" | "say" | "printf" | "warn" | "die") => Print,
        ("" | "Simple", "get" | "getprint") | ("Tiny" | "UserAgent", "new") => Request,
        (_, "getstore") => Download,
        ("", "socket") | ("INET", _) => Socket,
        (_, "fdopen" | "dup2") => Redirect,
        (_, "catfile" | "catdir") | ("", "path") => Join,
        ("", "glob" | "sort") => Same,
        ("", "sprintf") => Format,
        (
            _,
            "join" | "map" | "each" | "values" | "readline" | "Dumper" | "encode_json"
            | "encode_base64",
        ) => Convert,
        ("", "keys" | "length" | "defined" | "exists" | "scalar") => Measure,
        (_, "decode_base64" | "pack" | "unpack" | "chr") => Decode,
        (_, "getcwd" | "cwd") => CURRENT,
        (_, "tempdir") => NEW_TEMP,
        _ => return None,
    })
}

fn php(name: &str) -> Option<Action> {
    Some(match name {
        "fopen" => Open,
        "file_get_contents" | "readfile" | "file" | "parse_ini_file" => Read,
        "file_put_contents" => Write,
        "unlink" | "rmdir" => Delete,
        "copy" => Copy,
        "rename" => Move,
        "symlink" | "link" => Link,
        "chmod" => Chmod(1),
        "chdir" => ChangeDirectory,
        "system" | "exec" | "shell_exec" | "passthru" | "popen" | "proc_open" => Run,
        "echo" | "print" | "printf" | "print_r" | "var_dump" | "var_export" | "die" => Print,
        "curl_init" => Request,
        "fsockopen" | "stream_socket_client" | "socket_create" => Socket,
        "getenv" => Variable,
        "realpath" | "glob" | "trim" | "escapeshellarg" => Same,
        "sprintf" => Format,
        "json_encode" | "base64_encode" | "urlencode" | "implode" => Convert,
        "base64_decode" | "gzinflate" | "str_rot13" | "hex2bin" | "chr" => Decode,
        "getcwd" => CURRENT,
        "sys_get_temp_dir" => TEMP,
        _ => return None,
    })
}

/// What the method `name` of a string or path does, in any of the languages.
pub(super) fn text_method(name: &str) -> Option<Action> {
    Some(match name {
        "open" => Open,
        "read_text" | "read_bytes" | "read" | "readlines" | "text" | "slurp" => Read,
        "write_text" | "write_bytes" | "write" | "spew" => Write,
        "unlink" | "rmdir" => Delete,
        "rmtree" | "remove_tree" => DeleteTree,
        "rename" => Move,
        "chmod" => Chmod(1),
        "joinpath" | "glob" => Join,
        "iterdir" | "rglob" => Inside,
        "expanduser" | "expand_path" | "resolve" | "absolute" | "as_posix" | "strip" | "trim"
        | "chomp" | "encode" | "decode" | "toString" | "to_s" => Same,
        "split" => Split,
        "format" => Format,
        "unpack" | "unpack1" | "reverse" => Decode,
        _ => return None,
    })
}

/// Whether the member `name` of any value shows nothing of its content.
pub(super) fn is_measure(name: &str) -> bool {
    name.ends_with('?')
        || matches!(
            name,
            "keys"
                | "length"
                | "size"
                | "count"
                | "has"
                | "hasOwnProperty"
                | "includes"
                | "some"
                | "startswith"
                | "startsWith"
                | "endswith"
                | "endsWith"
                | "update"
                | "set"
                | "delete"
        )
}

/// Whether `owner.name` is a secret among an application's settings.
pub(super) fn is_secret_setting(owner: &str, name: &str) -> bool {
    matches!(owner, "settings" | "config") && crate::secret::is_secret_variable(name)
}

/// The value of a name that the language defines, such as `os.environ`.
pub(super) fn constant<'s>(language: Language, owner: &str, name: &str) -> Option<Value<'s>> {
    Some(match (language, owner, name) {
        (Python, "" | "os" | "posix", "environ" | "environb")
        | (Node, "process" | "Deno" | "Bun" | "meta", "env")
        | (Ruby, "", "ENV")
        | (Perl, "", "$ENV" | "%ENV" | "@ENV")
        | (Php, "", "$_ENV" | "$_SERVER") => Shape::Environment.into(),
        (_, "sys" | "process" | "Deno" | "Bun", "stdin")
        | (Ruby | Perl | Php, "", "STDIN" | "$stdin" | "ARGF") => Origin::INPUT.into(),
        _ if is_secret_setting(owner, name) => {
            Value { variables: vec![name.into()], ..Value::default() }
        }
        (Python, "sys", "executable") => "python3".into(),
        (Node, "process", "execPath") => "node".into(),
        (Node, "", "__dirname") => ".".into(),
        (_, "os" | "path", "sep") => "/".into(),
        _ => return None,
    })
}

/// For a name of the argument list, how many items come before the program's own arguments.
pub(super) fn argument_list(owner: &str, name: &str) -> Option<usize> {
    match (owner, name) {
        ("sys" | "process" | "Bun", "argv") | ("", "$argv") => Some(1),
        ("Deno", "args") | ("", "ARGV" | "@ARGV" | "$ARGV") => Some(0),
        _ => None,
    }
}
