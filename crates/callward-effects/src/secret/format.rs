//! Secrets that can be told by their shape: tokens, private keys and URLs with passwords.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::placeholder::{is_placeholder, is_stock, looks_random};
use super::runs::Class;
use super::{Basis, Found};

/// One kind of token.
pub(super) struct Format {
    /// Its first word is also the service's word in variable names.
    pub(super) name: &'static str,
    pub(super) hosts: &'static [&'static str],
    prefixes: &'static [&'static str],
    /// What follows the prefix, and how much of it at least.
    body: &'static Class,
    shortest: usize,
}

static PLAIN: Class = Class::alphanumeric_and(b"");
static DASHED: Class = Class::alphanumeric_and(b"_-");
static DOTTED: Class = Class::alphanumeric_and(b"_-.");
static CAPITALS: Class = Class::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
static BASE64: Class = Class::alphanumeric_and(b"+/=");

const GITHUB: &[&str] = &["github.com", "raw.githubusercontent.com", "ghcr.io"];
const HUGGING_FACE: &[&str] = &["huggingface.co", "hf.co"];
// Storage domains are left out: anyone can have a bucket there.
const AWS: &[&str] = &["sts.amazonaws.com", "iam.amazonaws.com"];
const GOOGLE: &[&str] = &[
    "www.googleapis.com",
    "oauth2.googleapis.com",
    "maps.googleapis.com",
    "aiplatform.googleapis.com",
    "generativelanguage.googleapis.com",
];

const fn token(
    name: &'static str,
    prefixes: &'static [&'static str],
    body: &'static Class,
    shortest: usize,
    hosts: &'static [&'static str],
) -> Format {
    Format { name, hosts, prefixes, body, shortest }
}

/// The first entry that fits decides, so a longer prefix comes before a shorter one.
pub(super) static FORMATS: &[Format] = &[
    token("AWS access key", &["AKIA", "ASIA", "ABIA", "ACCA"], &CAPITALS, 16, AWS),
    token("Google API key", &["AIza"], &DASHED, 30, GOOGLE),
    token("Google OAuth secret", &["ya29.", "GOCSPX-"], &DOTTED, 24, GOOGLE),
    token("DigitalOcean token", &["dop_v1_", "doo_v1_"], &PLAIN, 40, &["api.digitalocean.com"]),
    token("Vault token", &["hvs.", "hvb."], &DASHED, 24, &[]),
    token("Doppler token", &["dp.pt.", "dp.st.", "dp.sa."], &DOTTED, 40, &["doppler.com"]),
    token("Databricks token", &["dapi"], &PLAIN, 32, &["databricks.com", "azuredatabricks.net"]),
    token("Supabase token", &["sbp_", "sb_secret_"], &DASHED, 30, &["supabase.com", "supabase.co"]),
    token("Netlify token", &["nfp_"], &PLAIN, 36, &["api.netlify.com"]),
    token("Pulumi token", &["pul-"], &PLAIN, 40, &["pulumi.com"]),
    token("Tailscale key", &["tskey-"], &DASHED, 30, &["tailscale.com"]),
    // An installation's token may hold an id and a signed web token.
    token("GitHub token", &["ghs_"], &DOTTED, 30, GITHUB),
    token("GitHub token", &["ghp_", "gho_", "ghu_", "ghr_"], &PLAIN, 30, GITHUB),
    token("GitHub token", &["github_pat_"], &DASHED, 36, GITHUB),
    token("GitLab token", &["glpat-", "glrt-", "gldt-", "glptt-"], &DASHED, 20, &["gitlab.com"]),
    token("Atlassian token", &["ATATT3"], &DASHED, 40, &["atlassian.net", "atlassian.com"]),
    token("Anthropic key", &["sk-ant-"], &DASHED, 24, &["anthropic.com"]),
    token("OpenRouter key", &["sk-or-"], &DASHED, 32, &["openrouter.ai"]),
    token("OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], &DASHED, 20, &["openai.com"]),
    token("model provider key", &["sk-"], &PLAIN, 20, &["openai.com", "deepseek.com"]),
    token("HuggingFace token", &["hf_"], &PLAIN, 30, HUGGING_FACE),
    token("Groq key", &["gsk_"], &PLAIN, 40, &["groq.com"]),
    token("xAI key", &["xai-"], &PLAIN, 40, &["x.ai"]),
    token("Perplexity key", &["pplx-"], &PLAIN, 40, &["perplexity.ai"]),
    token("Replicate token", &["r8_"], &PLAIN, 35, &["replicate.com"]),
    token(
        "Stripe key",
        &["sk_live_", "rk_live_", "sk_test_", "whsec_"],
        &PLAIN,
        16,
        &["stripe.com"],
    ),
    token("Square token", &["sq0atp-", "sq0csp-"], &DASHED, 22, &["squareup.com"]),
    token("Shopify token", &["shpat_", "shpss_", "shpca_"], &PLAIN, 32, &["myshopify.com"]),
    token(
        "Slack token",
        &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"],
        &DASHED,
        20,
        &["slack.com"],
    ),
    token("SendGrid key", &["SG."], &DOTTED, 60, &["sendgrid.com"]),
    token("Linear key", &["lin_api_"], &PLAIN, 36, &["linear.app"]),
    token("Notion token", &["ntn_"], &PLAIN, 40, &["api.notion.com"]),
    token("Sentry token", &["sntrys_", "sntryu_"], &BASE64, 40, &["sentry.io"]),
    token("Grafana token", &["glsa_", "glc_"], &DASHED, 32, &["grafana.com", "grafana.net"]),
    token("Postman key", &["PMAK-"], &DASHED, 50, &["getpostman.com", "postman.com"]),
    token("npm token", &["npm_"], &PLAIN, 30, &["npmjs.org", "npmjs.com"]),
    token("PyPI token", &["pypi-AgE"], &DASHED, 40, &["pypi.org"]),
    token("RubyGems key", &["rubygems_"], &PLAIN, 48, &["rubygems.org"]),
    token("Docker token", &["dckr_pat_", "dckr_oat_"], &DASHED, 24, &["docker.com", "docker.io"]),
    token("Fly token", &["fm2_", "fo1_"], &BASE64, 40, &["fly.io", "machines.dev"]),
    token(
        "PlanetScale token",
        &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"],
        &DOTTED,
        32,
        &["planetscale.com", "psdb.cloud"],
    ),
    token("Neon key", &["napi_"], &PLAIN, 48, &["neon.tech"]),
    token("Heroku key", &["HRKU-"], &DASHED, 36, &["api.heroku.com"]),
    token("Vercel token", &["vcp_", "vck_", "vca_"], &PLAIN, 40, &["vercel.com", "vercel.sh"]),
    token("CircleCI token", &["CCIPAT_", "CCIPRJ_"], &DASHED, 40, &["circleci.com"]),
    token("Buildkite token", &["bkua_"], &PLAIN, 40, &["buildkite.com"]),
    token("Figma token", &["figd_"], &DASHED, 36, &["figma.com"]),
    token("Pinecone key", &["pcsk_"], &DASHED, 40, &["pinecone.io"]),
    token("LangSmith key", &["lsv2_pt_", "lsv2_sk_"], &DASHED, 32, &["langchain.com"]),
    token("Tavily key", &["tvly-"], &DASHED, 30, &["tavily.com"]),
    token("NVIDIA key", &["nvapi-"], &DASHED, 40, &["nvidia.com"]),
    token("Brevo key", &["xkeysib-"], &DASHED, 60, &["brevo.com"]),
    token("1Password token", &["ops_eyJ"], &BASE64, 60, &["1password.com"]),
    token("age key", &["AGE-SECRET-KEY-1"], &CAPITALS, 50, &[]),
];

/// For each first byte, a bit for each second byte (modulo 64) with which some token starts.
static STARTS: [u64; 128] = {
    let mut table = [0; 128];
    table[b'e' as usize] = 1 << (b'y' % 64);
    let mut format = 0;
    while format < FORMATS.len() {
        let mut index = 0;
        while index < FORMATS[format].prefixes.len() {
            let prefix = FORMATS[format].prefixes[index].as_bytes();
            table[prefix[0] as usize] |= 1 << (prefix[1] % 64);
            index += 1;
        }
        format += 1;
    }
    table
};

/// Whoever knows the rest of such an address can post to it. `find` needs `hooks` in each.
const WEBHOOKS: [(&str, &[&str]); 2] = [
    ("hooks.slack.com/services/", &["hooks.slack.com"]),
    ("discord.com/api/webhooks/", &["discord.com"]),
];
static WEBHOOK_PATH: Class = Class::alphanumeric_and(b"_-/");

pub(super) const PRIVATE_KEY: &str = "private key";
pub(super) const URL_PASSWORD: &str = "password in a URL";

/// Adds the secrets in `text` that have a known shape to `found`.
pub(super) fn find(text: &[u8], found: &mut Vec<Found>) {
    let mut report =
        |span, name, hosts| found.push(Found { span, basis: Basis::Format { name, hosts } });
    let mut done = 0;
    for run in DOTTED.runs(text, 20) {
        for at in run.start..run.end - 16 {
            let may_start = STARTS[usize::from(text[at])] >> (text[at + 1] % 64) & 1 == 1;
            if may_start
                && at >= done
                && starts_word(&text[..at])
                && let Some((length, name, hosts)) = token_at(text, at)
            {
                done = at + length;
                report(at..done, name, hosts);
            }
        }
    }
    static MARKS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["-BEGIN ", "hooks"].map(Finder::new));
    let [has_key, has_webhook] =
        MARKS.each_ref().map(|it| text.len() > 24 && it.find(text).is_some());
    if has_key {
        private_keys(text).for_each(|span| report(span, PRIVATE_KEY, &[]));
    }
    for (start, hosts) in WEBHOOKS.into_iter().filter(|_| has_webhook) {
        for at in memchr::memmem::find_iter(text, start).map(|at| at + start.len()) {
            let path = &text[at..][..WEBHOOK_PATH.leading(&text[at..text.len().min(at + 256)])];
            let key = path.rsplit(|byte| *byte == b'/').next().unwrap_or_default();
            if key.len() >= 20 && looks_random(key) && !is_placeholder(key) {
                report(at..at + path.len(), "webhook address", hosts);
            }
        }
    }
    for span in url_passwords(text) {
        let password = &text[span.clone()];
        if password.len() >= 6 && !is_placeholder(password) && !is_stock(password) {
            report(span, URL_PASSWORD, &[]);
        }
    }
}

/// Whether a word starts after `before`, which may end in an escape such as `\n` or a colour code.
fn starts_word(before: &[u8]) -> bool {
    matches!(before, [.., b'\\', _])
        || !before.last().is_some_and(u8::is_ascii_alphanumeric)
        || super::colour::trailing(before) > 0
}

/// The length, name and hosts of a token that starts at `at`.
fn token_at(text: &[u8], at: usize) -> Option<(usize, &'static str, &'static [&'static str])> {
    let rest = &text[at..];
    if rest.starts_with(b"eyJ") {
        // Starting inside a dashed word would read that word again and again.
        let inside = matches!(text[..at], [.., b'-' | b'_']);
        return if inside { None } else { Some((web_token(rest)?, "JSON Web Token", &[])) };
    }
    FORMATS.iter().find_map(|format| {
        let mut prefixes =
            format.prefixes.iter().map(|it| it.as_bytes()).filter(|it| it[0] == rest[0]);
        let body = prefixes.find_map(|prefix| rest.strip_prefix(prefix))?;
        // Only the start is judged, so that a failure costs little however long the word is.
        let sample = &body[..format.body.leading(&body[..body.len().min(64)])];
        let is_name = || !looks_random(sample) && reads_as_name(sample, format.body);
        if sample.len() < format.shortest || is_name() || is_placeholder(sample) {
            return None;
        }
        let body_length = body[..format.body.leading(body)].iter().rposition(|&b| b != b'.')? + 1;
        Some((rest.len() - body.len() + body_length, format.name, format.hosts))
    })
}

/// Whether `body` is words, as in `hf_hubDownloadWithRetries` or `sk-proj-settings-page-v2`.
fn reads_as_name(body: &[u8], class: &Class) -> bool {
    if !class.has(b'a') {
        return body.len() > 16 && !body.iter().any(u8::is_ascii_digit);
    }
    let capitals = body.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    let longest_part = body.split(|byte| !byte.is_ascii_alphanumeric()).map(<[u8]>::len).max();
    longest_part < Some(10) || !body.iter().any(u8::is_ascii_digit) && capitals * 4 < body.len()
}

/// The length of the signed JSON Web Token that `text` starts with.
fn web_token(text: &[u8]) -> Option<usize> {
    /// How the signature of the sample in most tutorials starts.
    const SAMPLE: &[u8] = b"SflKxwRJSMeKKF2QT4fw";
    let header = DASHED.leading(text);
    let claims = text[header..].strip_prefix(b".").filter(|claims| claims.starts_with(b"ey"))?;
    let signature = claims[DASHED.leading(claims)..].strip_prefix(b".")?;
    let length = DASHED.leading(signature);
    let real = length >= 16 && !signature.starts_with(SAMPLE) && !is_placeholder(&signature[..16]);
    real.then_some(text.len() - signature.len() + length)
}

/// The PEM, OpenSSH and PGP blocks that hold key material, also when cut short or in a JSON string.
fn private_keys(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    static DASHES: Class = Class::of(b"-");
    static LABEL: Class = Class::alphanumeric_and(b" ");
    let mut marks = DASHES.runs(text, 5).peekable();
    std::iter::from_fn(move || {
        loop {
            let opening = marks.next()?;
            let label = &text[opening.end..];
            let label = &label[..LABEL.leading(label)];
            let is_private =
                label.ends_with(b"PRIVATE KEY") || label.ends_with(b"PRIVATE KEY BLOCK");
            if !label.starts_with(b"BEGIN ") || !is_private {
                continue;
            }
            let start = marks.next()?.end;
            let closing = marks.peek().cloned().unwrap_or(text.len()..text.len());
            let body = &text[start..closing.start];
            // Encrypted keys have a few header lines first.
            let mut lines =
                BASE64.runs(body, 20).filter(|line| !is_placeholder(&body[line.clone()]));
            let Some(first) = lines.next().filter(|first| first.start < 200) else { continue };
            let end = if text[closing.end..].starts_with(b"END ") {
                marks.nth(1).map_or(text.len(), |mark| mark.end)
            } else {
                start + lines.last().unwrap_or(first).end
            };
            return Some(opening.start..end);
        }
    })
}

/// The lines of key material in a private key's block, but for the first, which many keys share.
pub(super) fn key_lines(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    // In a JSON string a line follows `\n`, whose letter is no part of it.
    let lines = BASE64.runs(block, 40).map(|line| &block[line.start + 1..line.end]);
    lines.filter(|line| looks_random(line)).skip(1).take(8)
}

/// The password of each `scheme://user:password@host` in `text`, whatever it is.
pub(super) fn url_passwords(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    static USER_INFO: Class = Class::alphanumeric_and(b"-._~%!$&*+,;=:^#?{}<>()[]");
    memchr::memchr_iter(b'@', text).filter_map(|end| {
        let start = end - USER_INFO.trailing(&text[..end]);
        let colon =
            text[..start].ends_with(b"://").then(|| memchr::memchr(b':', &text[start..end]))??;
        Some(start + colon + 1..end).filter(|password| !password.is_empty())
    })
}
