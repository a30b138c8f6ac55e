//! Types that now live in another crate than they were released in. `scripts/check-semver.sh`
//! cannot follow such a re-export, so all that was public of them is used here.

use tickscope::analysis::{Query, QueryError};
use tickscope::{Name, Watch, World};
use tickscope_compat::frozen_setup;

fn is_shareable<T: Clone + std::fmt::Debug + Send + Sync + Unpin + 'static>(_: &T) {}

#[test]
fn a_query_is_used_as_it_was_released() {
    let text = "agent.kind == 'monster'";
    let query: Query = text.parse().unwrap();
    is_shareable(&query);
    assert_eq!((query.text(), query.to_string().as_str()), (text, text));
    assert!(!query.needs_detail());

    let setup = frozen_setup("pathing/corner-snag.ron").unwrap();
    let tick = World::new(&tickscope::registry(), setup).unwrap().step(&Watch::NONE);
    let found: Result<Vec<Option<Name>>, QueryError> = query.matches(&tick);
    assert_eq!(found, Ok(vec![Some("grunt".into())]));
}

#[test]
fn a_query_error_is_used_as_it_was_released() {
    let error: QueryError = Query::parse("agent.sped > 1").unwrap_err();
    is_shareable(&error);
    let _: &dyn std::error::Error = &error;
    let _: &dyn std::panic::UnwindSafe = &error;
    let QueryError { query, message, .. }: QueryError = error.clone();
    let (query, message): (String, String) = (query, message);
    assert_eq!(query, "agent.sped > 1");
    assert!(message.contains("sped"), "{message}");
    assert_eq!(error.to_string(), format!("in the query `{query}`: {message}"));
}
