//! Makes one job of several.

use std::collections::{BTreeMap, BTreeSet};

use super::{Caveat, Job};
use crate::{Error, Result};

pub(super) fn select(mut jobs: Vec<Job>, wanted: Option<&str>) -> Result<Vec<Job>> {
    let Some(wanted) = wanted else {
        return Ok(jobs);
    };
    if let Some(exact) = jobs.iter().position(|job| job.label == wanted) {
        return Ok(vec![jobs.swap_remove(exact)]);
    }
    let part = wanted.to_lowercase();
    let (chosen, others): (Vec<_>, Vec<_>) =
        (jobs.into_iter()).partition(|job| job.label.to_lowercase().contains(&part));
    match chosen.is_empty() {
        true => Err(Error::NoSuchJob {
            wanted: wanted.into(),
            jobs: labels(&others),
        }),
        false => Ok(chosen),
    }
}

pub(super) fn merge(mut jobs: Vec<Job>) -> Result<Job> {
    if jobs.len() == 1 {
        return Ok(jobs.remove(0));
    }
    refuse_overlap(&jobs)?;
    let kinds: BTreeSet<_> = jobs.iter().flat_map(|job| job.checkouts.keys()).collect();
    let checkouts = kinds.into_iter().filter_map(|kind| {
        let checkout = agreed(jobs.iter().filter_map(|job| job.checkouts.get(kind)))?;
        Some((kind.clone(), checkout.clone()))
    });
    let mut merged = Job {
        label: labels(&jobs).join(" + "),
        checkouts: checkouts.collect(),
        api_query: agreed(jobs.iter().filter_map(Job::api_query)).map(Into::into),
        os: agreed(jobs.iter().filter_map(Job::os)),
        ..Job::default()
    };
    let mut tests = Vec::new();
    for mut job in jobs {
        // Another job's machine ran the suites that this one only listed.
        let ran = job.report.suites();
        (job.features).retain(|suite, _| ran.binary_search(&suite.as_str()).is_ok());
        tests.extend_from_slice(job.report.tests());
        merged.features.extend(job.features);
        merged.devices.extend(job.devices);
        merged.flaky.extend(job.flaky);
        merged.xunit_suites.extend(job.xunit_suites);
        for caveat in job.caveats {
            caveat.add_to(&mut merged.caveats);
        }
    }
    merged.report = tests.into_iter().collect();
    Ok(merged)
}

fn refuse_overlap(jobs: &[Job]) -> Result<()> {
    let mut runners = BTreeMap::<_, usize>::new();
    for suite in jobs.iter().flat_map(|job| job.report.suites()) {
        *runners.entry(suite).or_default() += 1;
    }
    // Every job runs the unit tests, so another suite says more.
    let shared = runners.into_iter().filter(|(_, count)| *count > 1);
    let shared = shared
        .map(|(suite, _)| suite)
        .min_by_key(|it| *it == "unit");
    let hides_its_suite = |job: &Job| {
        let has_unnamed = (job.caveats.iter()).any(|it| matches!(it, Caveat::Unnamed { .. }));
        has_unnamed && job.report.tests().is_empty()
    };
    match shared {
        Some(suite) => Err(Error::SeveralJobs {
            suite: Some(suite.into()),
            jobs: labels(jobs.iter().filter(|it| it.report.suites().contains(&suite))),
        }),
        None if jobs.iter().any(hides_its_suite) => Err(Error::SeveralJobs {
            suite: None,
            jobs: labels(jobs),
        }),
        None => Ok(()),
    }
}

/// Numbers the second and later jobs of one label, so that each can be chosen.
pub(super) fn tell_apart(jobs: &mut [Job]) {
    let mut taken: BTreeSet<_> = labels(&*jobs).into_iter().collect();
    let mut last_numbers = BTreeMap::new();
    for job in jobs {
        let number = last_numbers.entry(job.label.clone()).or_insert(0);
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{} #{number}", job.label)) {
                *number += 1;
            }
            job.label = format!("{} #{number}", job.label);
        }
    }
}

fn labels<'a>(jobs: impl IntoIterator<Item = &'a Job>) -> Vec<String> {
    jobs.into_iter().map(|job| job.label.clone()).collect()
}

/// The value, unless there are two that differ.
fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
