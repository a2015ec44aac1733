//! The one list of built-in plugins.

use puzzlepipe_api::Registry;
use puzzlepipe_formats as formats;
use puzzlepipe_pictures as pictures;
use puzzlepipe_stages as stages;

/// [`builtin`] without the stages that only a config names. The app reads no config, and is far
/// smaller without them.
pub fn without_config() -> Registry {
    Registry::default()
        .with_records(crate::records::kind_of_record)
        .with_game::<puzzlepipe_vexed::Board>()
        .with_game::<puzzlepipe_ballsort::Tubes>()
        .with_game::<puzzlepipe_voltorb::Round>()
        .with_format(formats::Palm)
        .with_format(formats::Android)
        .with_format(formats::Vxl)
        .with_format(formats::Pdb)
        .with_format(formats::Grid)
        .with_format(formats::VEXED_JSON)
        .with_format(formats::BALL_SORT)
        .with_format(formats::TubesText)
        .with_format(formats::Screenshot)
        .with_format(formats::Voltorb)
        .with_format(formats::Model)
        .with_format(pictures::Svg)
        .with_format(pictures::Png)
        .with_format(pictures::Gif)
        .with_stage::<stages::Parse>()
        .with_stage::<stages::Validate>()
        .with_stage::<stages::PruneCheck>()
        .with_stage::<stages::Solve>()
        .with_stage::<stages::Decide>()
        .with_stage::<stages::Verify>()
        .with_stage::<stages::Emit>()
        .with_stage::<stages::Fix>()
        .with_stage::<stages::Analyse>()
}

/// The formats, games and stages that come with puzzlepipe.
pub fn builtin() -> Registry {
    without_config()
        .with_stage::<stages::Generate>()
        .with_stage::<stages::Pick>()
        .with_stage::<stages::GoOn>()
        .with_stage::<stages::Hint>()
        .with_stage::<stages::Select>()
        .with_stage::<stages::Sort>()
        .with_stage::<stages::Require>()
        .with_stage::<stages::Label>()
        .with_stage::<stages::Exec>()
}
