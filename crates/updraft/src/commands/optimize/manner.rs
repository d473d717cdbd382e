//! Runs the pipeline unless the last run's result still holds, and prints the answer.

use std::process::ExitCode;

use updraft_pipeline::{Config, Error, Memo, Outcome, Recalled, interrupt, outcome_as_json};
use updraft_toolchain::{Project, WorkFolder, shown};

use super::args::SharedArgs;
use super::progress::Terminal;
use crate::commands::answer;
use crate::commands::profiles::AnswerFormat;
use crate::terminal::{note, warn};

/// The flags that change how a run goes, and not what it makes.
pub(super) struct Manner {
    terminal: Terminal,
    format: AnswerFormat,
    is_fresh: bool,
}

impl Manner {
    pub(super) fn of(args: &SharedArgs) -> Self {
        Self { terminal: Terminal::new(args.verbose), format: args.format, is_fresh: args.fresh }
    }

    pub(super) fn optimize(
        &self,
        project: &mut dyn Project,
        work: &WorkFolder,
        config: &Config,
    ) -> anyhow::Result<ExitCode> {
        interrupt::catch();
        let run = |project: &mut dyn Project| {
            updraft_pipeline::optimize(project, work, config, &self.terminal)
        };
        let Some(memo) = Memo::open(project, work, config) else {
            return report(run(project).as_ref(), self.format);
        };
        match if self.is_fresh { Recalled::Nothing } else { memo.recall(project)? } {
            Recalled::Nothing => {}
            Recalled::Changed(file) => {
                note(format_args!("{} has changed since the last run", shown(&file)));
            }
            Recalled::Delivered(earlier) => {
                note(
                    "Nothing has changed, so this is the last run's result. --fresh makes a new one",
                );
                earlier.warnings.iter().for_each(warn);
                let json = (self.format == AnswerFormat::Json).then(|| earlier.json.clone());
                return answer::give(json, Some(&earlier), None);
            }
        }
        report(memo.keep(project, run).as_ref(), self.format)
    }
}

pub(super) fn report(
    result: Result<&Outcome, &Error>,
    format: AnswerFormat,
) -> anyhow::Result<ExitCode> {
    let json = (format == AnswerFormat::Json).then(|| outcome_as_json(result));
    answer::give(json, result.ok(), result.err())
}
