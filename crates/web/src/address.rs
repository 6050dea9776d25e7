//! What follows the `#` of the page's address. A browser sends that part to no server.

use std::fmt::{self, Display};
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use fsm_demos::{DEMOS, Demo, Setup};
use miniz_oxide::{deflate, inflate};

#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    /// With no run, the place is in the one that is shown.
    Inspector(Option<Run>, Place),
    /// With no chart, it is the one that is being edited.
    Editor(Option<SharedChart>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Run {
    Demo(DemoRun),
    /// They are fetched, and opened as if dropped together.
    Urls(Vec<String>),
    /// The names of what the user must drop: the run, and then any chart.
    Files(Vec<String>),
}

/// A demo, with whatever differs from its usual start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DemoRun {
    name: String,
    seed: Option<u64>,
    agents: Option<usize>,
    /// Each is `NAME=VALUE`.
    set: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub agent: Option<String>,
    pub tick: Option<u64>,
    /// In lower case, with hyphens for spaces.
    pub tab: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SharedChart {
    pub name: String,
    /// With its libraries.
    pub source: String,
}

impl DemoRun {
    pub fn of(setup: &Setup) -> Self {
        let usual = Setup::new(setup.demo).with_one_group();
        let values = setup.demo.settings.iter().zip(&setup.values);
        let changed = values.filter(|&(setting, &value)| value != setting.default);
        Self {
            name: setup.demo.name.to_owned(),
            seed: Some(setup.seed).filter(|&seed| seed != usual.seed),
            agents: Some(setup.agents).filter(|&agents| agents != usual.agents),
            set: changed.map(|(setting, value)| format!("{}={value}", setting.name)).collect(),
        }
    }

    pub fn setup(&self) -> Result<Setup, String> {
        let demo = Demo::find(DEMOS, &self.name).map_err(|wrong| wrong.to_string())?;
        let mut setup = Setup::new(demo).with_one_group();
        setup.seed = self.seed.unwrap_or(setup.seed);
        setup.agents = self.agents.unwrap_or(setup.agents);
        self.set.iter().try_for_each(|it| setup.set(it)).map_err(|wrong| wrong.to_string())?;
        Ok(setup)
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(fragment: &str) -> Result<Self, String> {
        let mut demo = DemoRun::default();
        let mut place = Place::default();
        let mut urls = Vec::new();
        let mut files = Vec::new();
        let mut packed = None;
        let mut is_editor = false;
        for (key, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            let value = value.into_owned();
            match &*key {
                "demo" => demo.name = value,
                "seed" => demo.seed = Some(number(&key, &value)?),
                "agents" => demo.agents = Some(number(&key, &value)?),
                "set" => demo.set.push(value),
                "url" => urls.push(value),
                "file" => files.push(value),
                "agent" => place.agent = Some(value),
                "tick" => place.tick = Some(number(&key, &value)?),
                "tab" => place.tab = Some(tab_name(&value)),
                "editor" => is_editor = true,
                "chart" => packed = Some(value),
                _ => return Err(format!("“{key}” means nothing here")),
            }
        }
        if let Some(packed) = packed {
            let source =
                unpack(&packed).ok_or("its chart is damaged, or the link was cut short")?;
            let name = files.pop().unwrap_or_else(|| "chart.fsm".to_owned());
            return Ok(Self::Editor(Some(SharedChart { name, source })));
        }
        let run = match demo {
            _ if is_editor => return Ok(Self::Editor(None)),
            _ if !urls.is_empty() => Some(Run::Urls(urls)),
            _ if !files.is_empty() => Some(Run::Files(files)),
            demo if demo == DemoRun::default() => None,
            demo if demo.name.is_empty() => return Err("it does not say which demo".to_owned()),
            demo => Some(Run::Demo(demo)),
        };
        Ok(Self::Inspector(run, place))
    }
}

pub fn tab_name(title: &str) -> String {
    title.to_lowercase().replace(' ', "-")
}

fn number<T: FromStr>(key: &str, value: &str) -> Result<T, String> {
    value.parse().map_err(|_| format!("“{key}” takes a whole number, not “{value}”"))
}

fn pack(source: &str) -> String {
    // The zlib form has a checksum, so a link that has lost its end is never taken for a whole one.
    URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(source.as_bytes(), 9))
}

fn unpack(packed: &str) -> Option<String> {
    let bytes = URL_SAFE_NO_PAD.decode(packed).ok()?;
    let text = inflate::decompress_to_vec_zlib_with_limit(&bytes, fsm_chart::limits::TEXT_BYTES);
    String::from_utf8(text.ok()?).ok()
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pairs = form_urlencoded::Serializer::new(String::new());
        let mut add = |key, value: Option<&dyn Display>| {
            value.inspect(|value| _ = pairs.append_pair(key, &value.to_string()));
        };
        match self {
            Self::Editor(None) => return write!(f, "#editor"),
            Self::Editor(Some(SharedChart { name, source })) => {
                add("file", Some(name));
                add("chart", Some(&pack(source)));
            }
            Self::Inspector(run, Place { agent, tick, tab }) => {
                match run {
                    Some(Run::Demo(DemoRun { name, seed, agents, set })) => {
                        add("demo", Some(name));
                        add("seed", seed.as_ref().map(|it| it as _));
                        add("agents", agents.as_ref().map(|it| it as _));
                        set.iter().for_each(|it| add("set", Some(it)));
                    }
                    Some(Run::Urls(urls)) => urls.iter().for_each(|it| add("url", Some(it))),
                    Some(Run::Files(names)) => names.iter().for_each(|it| add("file", Some(it))),
                    None => {}
                }
                add("agent", agent.as_ref().map(|it| it as _));
                add("tick", tick.as_ref().map(|it| it as _));
                add("tab", tab.as_ref().map(|it| it as _));
            }
        }
        // These need no escape, and a URL is easier to read with them.
        write!(f, "#{}", pairs.finish().replace("%2F", "/").replace("%3A", ":"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_reads_back_as_it_was_written() {
        let place =
            Place {
                agent: Some("卫兵 #7 & co".into()), tick: Some(2177), tab: Some("why".into())
            };
        let mut setup = Setup { seed: u64::MAX, agents: 9, ..Setup::new(&DEMOS[0]) };
        setup.set("speed=20").unwrap();
        let urls = vec!["https://example.com/a b.csv?key=1&x=%2B+".into(), "guard.fsm".into()];
        let runs = [
            Run::Demo(DemoRun::of(&setup)),
            Run::Urls(urls),
            Run::Files(vec!["a=b.csv".into(), "%2F.fsm".into()]),
        ];
        let chart = SharedChart { name: "门.fsm".into(), source: "machine 门 {\r\n}".into() };
        let addresses = runs.map(|run| Address::Inspector(Some(run), place.clone()));
        for address in addresses.into_iter().chain([None, Some(chart)].map(Address::Editor)) {
            assert_eq!(address.to_string().parse(), Ok(address));
        }
        let read = DemoRun::of(&setup).setup().unwrap();
        assert_eq!((read.seed, read.agents, read.values), (setup.seed, 9, setup.values));
    }

    #[test]
    fn a_demo_as_it_usually_starts_is_only_named() {
        let run = Run::Demo(DemoRun::of(&Setup::new(&DEMOS[1]).with_one_group()));
        assert_eq!(Address::Inspector(Some(run), Place::default()).to_string(), "#demo=guard");
    }

    #[test]
    fn a_wrong_address_names_its_cause() {
        let problem = |fragment: &str| fragment.parse::<Address>().unwrap_err();
        assert_eq!(problem("#tick=soon"), "“tick” takes a whole number, not “soon”");
        assert_eq!(problem("#tik=1"), "“tik” means nothing here");
        let link = format!("#chart={}", pack("machine Door { state Open; state Shut; }"));
        for end in "#chart=".len()..link.len() {
            assert!(problem(&link[..end]).contains("cut short"), "{end}");
        }
    }
}
