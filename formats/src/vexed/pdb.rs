//! The Palm database that the game loads.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use nom::bytes::complete::{tag, take, take_until};
use nom::multi::count;
use nom::number::Endianness;
use nom::number::complete::{be_u16, be_u32, u16 as any_u16};
use nom::sequence::terminated;
use nom::{IResult, Parser};
use puzzlepipe_api::{
    Encoding, Extra, Field, Format, FormatInfo, OptionValues, Output, Pack, PluginOption,
    ReadOptions, Registry, Scope, Source, codes,
};
use serde::{Deserialize, Serialize};
use yore::code_pages::CP1252;

use super::sections::{self, Pairs, Section};
use super::{GAME, devices};
use crate::grammar::trim;
use crate::plain::non_empty;
use crate::rank::claim;

/// The `pdb` format.
pub struct Pdb;

pub(super) const NAME: &str = "pdb";

const MAGIC: &[u8] = b"DATAVexd";
const MAGIC_AT: usize = 60;
const NAME_BYTES: usize = 32;
const HEADER_BYTES: usize = 78;
const RECORD_LIMIT: usize = 32 * 1024;

/// Written where a pack has no dates: 1 January 2000. Palm OS refuses a date of 0, and the clock
/// would make the output vary.
const DEFAULT_DATE: u32 = 3_029_529_600;

const BYTE_ORDER: PluginOption = PluginOption::choice(
    "byte-order",
    &["big", "little"],
    "Palm OS needs big, and PumpkinOS little [default: that of a database that was read, else big]",
)
.of(Scope::Writing);

/// The byte order of a section's length and of its count of pairs. All other numbers are
/// big-endian.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ByteOrder {
    #[default]
    Big,
    Little,
}

impl ByteOrder {
    fn is_big(&self) -> bool {
        *self == Self::Big
    }

    fn read(self, input: &[u8]) -> IResult<&[u8], u16> {
        any_u16(match self {
            Self::Big => Endianness::Big,
            Self::Little => Endianness::Little,
        })(input)
    }

    fn bytes(self, number: u16) -> [u8; 2] {
        match self {
            Self::Big => number.to_be_bytes(),
            Self::Little => number.to_le_bytes(),
        }
    }

    /// The byte order in which more sections can be read. In the wrong order, a section would have
    /// hundreds of pairs.
    fn of(bytes: &[u8], offsets: &[u32]) -> Self {
        let readable = |order| {
            let mut sections = 0_usize;
            _ = each_section(bytes, offsets, order, |_| {
                sections += 1;
                true
            });
            sections
        };
        if readable(Self::Little) > readable(Self::Big) {
            Self::Little
        } else {
            Self::Big
        }
    }
}

/// The data of a database that the model has no field for.
#[derive(Serialize, Deserialize)]
struct Private {
    dates: [u32; 3],
    #[serde(default, skip_serializing_if = "ByteOrder::is_big")]
    byte_order: ByteOrder,
    /// Set only if the file is laid out differently from the writer's output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    original: Option<Original>,
}

/// A file's own bytes. They are written again for as long as the pack is unchanged.
#[derive(Serialize, Deserialize)]
struct Original {
    /// The hash of the writer's output for the pack as it was read.
    instead_of: String,
    base64: String,
}

fn string(input: &[u8]) -> IResult<&[u8], String> {
    let decode = |bytes| CP1252.decode(bytes).into_owned();
    terminated(take_until(&b"\0"[..]), take(1_usize))
        .map(decode)
        .parse(input)
}

/// The name, the dates and the offset of each record.
type Header<'a> = (&'a [u8], [u32; 3], Vec<u32>);

fn header(input: &[u8]) -> IResult<&[u8], Header<'_>> {
    let (input, (name, _, created, changed, saved)) =
        (take(NAME_BYTES), be_u32, be_u32, be_u32, be_u32).parse(input)?;
    let (input, (_, _, _, records)) =
        (take(12_usize), tag(MAGIC), take(8_usize), be_u16).parse(input)?;
    let (input, offsets) = count(terminated(be_u32, be_u32), records.into()).parse(input)?;
    Ok((input, (name, [created, changed, saved], offsets)))
}

/// Parses a section into its name followed by alternating keys and values, and whether it is the
/// last in its record.
fn section(input: &[u8], order: ByteOrder) -> IResult<&[u8], (Vec<String>, bool)> {
    let (_, length) = order.read(input)?;
    let (rest, body) = take(if length == 0 {
        input.len()
    } else {
        length.into()
    })
    .parse(input)?;
    let (body, _length) = order.read(body)?;
    let (body, pairs) = order.read(body)?;
    let (_, strings) = count(string, 1 + 2 * usize::from(pairs)).parse(body)?;
    Ok((rest, (strings, length == 0)))
}

#[derive(Debug, thiserror::Error)]
enum Damage {
    #[error("the Palm database header is missing or cut short")]
    Header,
    #[error("record {0} lies outside the file, which may be cut short")]
    Record(usize),
    #[error("the section at byte {at}, in record {record}, is damaged or cut short")]
    Section { at: usize, record: usize },
}

/// Calls `take` for each section, until it returns `false`.
fn each_section(
    bytes: &[u8],
    offsets: &[u32],
    order: ByteOrder,
    mut take: impl FnMut(Section) -> bool,
) -> Result<(), Damage> {
    let starts = offsets.iter().map(|&offset| offset as usize);
    let ends = starts.clone().skip(1).chain([bytes.len()]);
    for ((start, end), record) in starts.zip(ends).zip(1..) {
        let mut rest = bytes.get(start..end).ok_or(Damage::Record(record))?;
        loop {
            let at = end - rest.len();
            let (after, (strings, is_last)) =
                section(rest, order).map_err(|_| Damage::Section { at, record })?;
            let mut section = Section::new(trim(&strings[0]), None);
            for pair in strings[1..].chunks_exact(2) {
                section.add(trim(&pair[0]), trim(&pair[1]));
            }
            if !take(section) {
                return Ok(());
            }
            if is_last {
                break;
            }
            rest = after;
        }
    }
    Ok(())
}

/// Reads a database into `pack`, and gives its dates and its byte order.
fn read(bytes: &[u8], pack: &mut Pack) -> Result<([u32; 3], ByteOrder), Damage> {
    let (_, (name, dates, offsets)) = header(bytes).map_err(|_| Damage::Header)?;
    let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
    pack.metadata.name = non_empty(trim(&CP1252.decode(name)));
    let order = ByteOrder::of(bytes, &offsets);
    each_section(bytes, &offsets, order, |section| {
        section.read(pack, None);
        pack.cutoff().is_none()
    })?;
    Ok((dates, order))
}

/// Checks the sections of a database as the game reads them.
pub(super) fn check_file(source: &Source, out: &mut Output) {
    let bytes = source.binary().unwrap_or_default();
    let mut check = devices::palm::SectionCheck::new(source, out);
    if let Ok((_, (_, _, offsets))) = header(bytes) {
        // Any damage was reported when the file was read.
        let order = ByteOrder::of(bytes, &offsets);
        _ = each_section(bytes, &offsets, order, |section| check.section(&section));
    }
}

fn encode(text: &str) -> Vec<u8> {
    CP1252.encode_lossy(text, b'?').into_owned()
}

fn section_bytes(name: &str, pairs: &Pairs, order: ByteOrder) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    for text in [name]
        .into_iter()
        .chain(pairs.iter().flat_map(|(key, value)| [key, value.as_str()]))
    {
        bytes.extend(encode(text));
        bytes.push(0);
    }
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    bytes[2..4].copy_from_slice(&order.bytes(pairs.len() as u16));
    bytes
}

fn write(pack: &Pack, dates: [u32; 3], order: ByteOrder, out: &mut Output) -> Vec<u8> {
    out.options.encoding = Encoding::Windows1252;
    let mut name = encode(&out.field(None, "pack name", &pack.name(), &[]));
    if name.len() >= NAME_BYTES {
        out.dropped(format!(
            "the pack's name was cut to {} bytes",
            NAME_BYTES - 1
        ));
        name.truncate(NAME_BYTES - 1);
    }
    name.resize(NAME_BYTES, 0);

    let mut data = Vec::new();
    let mut starts = vec![0];
    let mut previous = 0;
    sections::write(pack, out, |section, pairs, level, out| {
        let bytes = section_bytes(section, pairs, order);
        if bytes.len() >= RECORD_LIMIT {
            return out.report(
                level,
                codes::UNWRITABLE.says(format!(
                    "the `{section}` section is too long for a record of 32 KiB"
                )),
            );
        }
        // A length is filled in when the next section comes, so each record's last keeps 0.
        if data.len() + bytes.len() - starts[starts.len() - 1] >= RECORD_LIMIT {
            starts.push(data.len());
        } else if !data.is_empty() {
            let length = (data.len() - previous) as u16;
            data[previous..previous + 2].copy_from_slice(&order.bytes(length));
        }
        previous = data.len();
        data.extend(bytes);
    });
    let records = u16::try_from(starts.len()).unwrap_or_else(|_| {
        out.report(
            None,
            codes::UNWRITABLE
                .says("the pack needs more than the 65,535 records of a Palm database"),
        );
        0
    });

    let mut bytes = name;
    bytes.extend(
        [1, dates[0], dates[1], dates[2], 1, 0, 0]
            .into_iter()
            .flat_map(u32::to_be_bytes),
    );
    bytes.extend(MAGIC);
    bytes.extend(
        [u32::from(records) + 1, 0]
            .into_iter()
            .flat_map(u32::to_be_bytes),
    );
    bytes.extend(records.to_be_bytes());
    for (start, id) in starts.iter().zip(1_u32..) {
        bytes.extend(
            [(HEADER_BYTES + 8 * starts.len() + start) as u32, id]
                .into_iter()
                .flat_map(u32::to_be_bytes),
        );
    }
    bytes.extend(data);
    bytes
}

impl Format for Pdb {
    fn info(&self) -> &'static FormatInfo {
        const HOLDS: [Field; 9] = {
            let [a, b, c, d, e, f, g, h] = sections::HOLDS;
            [Field::Name, a, b, c, d, e, f, g, h]
        };
        &FormatInfo {
            name: NAME,
            about: "Vexed, the database that the Palm game loads",
            extensions: &["pdb"],
            game: GAME,
            holds: &HOLDS,
        }
    }

    fn options(&self) -> &'static [PluginOption] {
        &[BYTE_ORDER]
    }

    fn sniff(&self, source: &Source) -> u8 {
        if source
            .binary()
            .and_then(|bytes| bytes.get(MAGIC_AT..))
            .is_some_and(|rest| rest.starts_with(MAGIC))
        {
            claim::SIGNATURE
        } else {
            0
        }
    }

    fn read(&self, source: &Source, _: &ReadOptions, _: &Registry, pack: &mut Pack) {
        let bytes = source.binary().unwrap_or_default();
        let (dates, byte_order) = match read(bytes, pack) {
            Ok(found) => found,
            Err(damage) => return pack.reject(codes::SYNTAX.says(damage.to_string())),
        };
        let mut trial = Output::default();
        let again = write(pack, dates, byte_order, &mut trial);
        // A file with errors must not come back in place of the pack without them.
        let is_whole = !pack.damaged
            && pack.levels.iter().all(|level| !level.damaged)
            && trial
                .diagnostics
                .iter()
                .all(|(_, found)| !found.is(&codes::UNWRITABLE));
        let original = (is_whole && again != bytes).then(|| Original {
            instead_of: blake3::hash(&again).to_string(),
            base64: BASE64_STANDARD.encode(bytes),
        });
        if original.is_some() || dates != [DEFAULT_DATE; 3] || !byte_order.is_big() {
            let value = serde_json::value::to_raw_value(&Private {
                dates,
                byte_order,
                original,
            })
            .unwrap_or_default();
            pack.metadata.private.push(Extra {
                key: self.info().name.to_owned(),
                value,
            });
        }
    }

    fn write(&self, pack: &Pack, out: &mut Output) {
        let private = pack
            .metadata
            .private
            .iter()
            .find(|private| private.key == self.info().name);
        let private: Option<Private> =
            private.and_then(|private| serde_json::from_str(private.value.get()).ok());
        let (dates, own_order) = private
            .as_ref()
            .map_or(([DEFAULT_DATE; 3], ByteOrder::Big), |private| {
                (private.dates, private.byte_order)
            });
        let order = match out.options.choice(&BYTE_ORDER) {
            Some("little") => ByteOrder::Little,
            Some(_) => ByteOrder::Big,
            None => own_order,
        };
        let bytes = write(pack, dates, order, out);
        let original = private
            .and_then(|private| private.original)
            .filter(|original| original.instead_of == blake3::hash(&bytes).to_string());
        out.binary = original
            .and_then(|original| BASE64_STANDARD.decode(original.base64).ok())
            .or(Some(bytes));
        devices::as_warnings(out, |out| devices::palm::check_written(pack, out));
    }
}
