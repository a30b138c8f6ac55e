//! Putting unsaved work back into a run that has just been opened.

use super::files::CONFLICT;
use super::{Engine, Fallible};
use crate::notice::Notice;
use crate::recovery::{Backup, BranchBackup};
use std::sync::Arc;
use tickscope_scenario::{Edit, read_commands};

impl Engine {
    pub(crate) fn restore(&mut self, backup: Backup) -> Fallible {
        let (mut branches, root) = (backup.branches.into_iter(), self.timeline.current().id);
        if let Some([saved, text]) = &backup.scene {
            let present = self.scene()?;
            let first = branches.next().ok_or("the backup has no branch")?;
            self.timeline.rename(root, &first.name)?;
            let mut document = present.document.with_text(text)?;
            // The file may have been edited since.
            if self.place.path().is_file() && saved != present.saved.text() {
                let changes =
                    present.saved.with_text(saved).map(|then| then.differences(&document));
                match changes
                    .ok()
                    .and_then(|changes| present.saved.edited(&[Edit::Copy(changes)]).ok())
                {
                    Some(merged) => document = merged,
                    None => {
                        self.disk.stale = true;
                        self.news.notices.push(Notice::warning(CONFLICT));
                    }
                }
            }
            self.restart(
                Arc::new(document),
                &[(root, Arc::new(read_commands(first.commands)?))].into(),
            )?;
        }
        for BranchBackup { name, from, forked_at, commands } in branches {
            let from = self.timeline.branches().find(|branch| Some(&branch.name) == from.as_ref());
            self.timeline.restore_branch(
                &name,
                (from.map_or(root, |it| it.id), forked_at),
                read_commands(commands)?,
            )?;
        }
        let current = self.timeline.branches().find(|branch| branch.name == backup.current);
        self.timeline.switch(current.map_or(root, |branch| branch.id))?;
        self.now = self.timeline.current().history.range().start;
        Ok(())
    }
}
