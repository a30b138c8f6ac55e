//! The behaviours, coaches, rules and physics backends that a program knows.

use crate::brain::column::{self, Runner, Store};
use crate::brain::coordination::{self, Coordinate};
use crate::brain::params::Checks;
use crate::kinematic::Kinematic;
use crate::{
    Behaviour, Chooser, Coach, Coordinated, Data, Error, Job, Label, Physics, PhysicsKind, Plugin,
    Rule, edit, unknown_name,
};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// Where in a scenario a definition can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// In a kind's stack.
    Behaviour,
    /// As a team's coach.
    Coach,
    /// Among the rules.
    Rule,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Behaviour => "behaviour",
            Self::Coach => "coach",
            Self::Rule => "rule",
        })
    }
}

/// A registered behaviour, coach or rule.
#[non_exhaustive]
pub struct Definition {
    /// The name that scenarios use.
    pub name: Label,
    /// The plugin that registered it.
    pub plugin: Label,
    /// Where it can be used.
    pub role: Role,
    /// The JSON schema of its parameters, with docs, ranges and defaults.
    pub schema: Value,
    /// The JSON schema of its state.
    pub state_schema: Value,
    /// What a behaviour is for.
    pub job: Option<Job>,
    pub(crate) empty: Box<dyn Store>,
    pub(crate) runner: Runner,
    pub(crate) coordinate: Option<Coordinate>,
    pub(crate) can_fail: bool,
}

impl Definition {
    /// Whether it holds stacks of further layers.
    pub fn is_chooser(&self) -> bool {
        matches!(self.runner, Runner::Chooser(_))
    }
}

/// The plugins and physics backends that a program knows. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct Registry {
    plugins: Vec<Label>,
    definitions: Vec<Arc<Definition>>,
    backends: BTreeMap<PhysicsKind, Arc<dyn Physics>>,
    registering: Option<Label>,
}

impl Registry {
    /// A registry with no plugins, and only the kinematic mover.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a plugin. What it registers replaces anything of the same name and role.
    #[must_use]
    pub fn with(mut self, plugin: impl Plugin) -> Self {
        self.registering = Some(Label::new(plugin.name()));
        self.note_plugin(Label::new(plugin.name()));
        plugin.register(&mut self);
        self.registering = None;
        self
    }

    /// Adds a physics backend. Each world starts from a fork of `empty`.
    #[must_use]
    pub fn with_physics(mut self, kind: PhysicsKind, empty: impl Physics + 'static) -> Self {
        self.backends.insert(kind, Arc::new(empty));
        self
    }

    /// Registers a behaviour.
    pub fn behaviour<B: Behaviour>(&mut self) -> &mut Self {
        let checks = Checks {
            together: B::check,
            names: B::check_names,
            can_fail: B::CAN_FAIL,
            ..Checks::default()
        };
        self.define::<B, B::State>(B::NAME, Role::Behaviour, checks, Runner::behaviour::<B>());
        self.just_defined().job = B::JOB;
        self
    }

    /// Registers a layer that chooses among stacks.
    pub fn chooser<C: Chooser>(&mut self) -> &mut Self {
        let checks =
            Checks { names: C::check, warnings: C::warnings, can_fail: true, ..Checks::default() };
        self.define::<C, C::State>(C::NAME, Role::Behaviour, checks, Runner::chooser::<C>())
    }

    /// Registers a behaviour whose agents are also looked at together.
    pub fn coordinated<B: Coordinated>(&mut self) -> &mut Self {
        self.behaviour::<B>().just_defined().coordinate = Some(coordination::run::<B>);
        self
    }

    /// Registers a coach.
    pub fn coach<C: Coach>(&mut self) -> &mut Self {
        let checks = Checks { together: C::check, ..Checks::default() };
        self.define::<C, C::State>(C::NAME, Role::Coach, checks, Runner::coach::<C>())
    }

    /// Registers a rule.
    pub fn rule<R: Rule>(&mut self) -> &mut Self {
        let checks = Checks { together: R::check, ..Checks::default() };
        self.define::<R, R::State>(R::NAME, Role::Rule, checks, Runner::rule::<R>())
    }

    /// The plugins' names, in the order added.
    pub fn plugins(&self) -> &[Label] {
        &self.plugins
    }

    /// Every behaviour, coach and rule, in the order registered.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.definitions.iter()
    }

    /// The definition of this role and name, or an error that gives the nearest name.
    pub fn definition(&self, role: Role, name: &str) -> Result<&Arc<Definition>, Error> {
        let of_role = || self.definitions().filter(|definition| definition.role == role);
        if let Some(found) = of_role().find(|definition| definition.name == name) {
            return Ok(found);
        }
        Err(match self.definitions().find(|definition| definition.name == name) {
            Some(other) => Error::new(format!("`{name}` is a {}, not a {role}", other.role)),
            None => unknown_name(
                &role.to_string(),
                name,
                of_role().map(|definition| definition.name.as_str()),
            ),
        })
    }

    pub(crate) fn physics(&self, kind: PhysicsKind) -> Result<Box<dyn Physics>, Error> {
        match self.backends.get(&kind) {
            Some(empty) => Ok(empty.fork()),
            None if kind == PhysicsKind::Kinematic => Ok(Box::new(Kinematic)),
            None => Err(Error::new(format!(
                "this program was built without {kind:?}; turn on that cargo feature of `tickscope`"
            ))),
        }
    }

    fn define<P: Data, S: Data>(
        &mut self,
        name: &'static str,
        role: Role,
        checks: Checks<P>,
        runner: Runner,
    ) -> &mut Self {
        let schemas = [edit::schema_of::<P>(), edit::schema_of::<S>()];
        self.add(name, role, (checks.can_fail, runner), schemas, column::empty::<P, S>(checks))
    }

    fn add(
        &mut self,
        name: &'static str,
        role: Role,
        (can_fail, runner): (bool, Runner),
        [schema, state_schema]: [Value; 2],
        empty: Box<dyn Store>,
    ) -> &mut Self {
        // Outside a plugin, the part of the name before the dot stands for one.
        let plugin =
            self.registering.unwrap_or_else(|| Label::new(name.split('.').next().unwrap_or(name)));
        self.note_plugin(plugin);
        self.definitions.retain(|other| other.name != name || other.role != role);
        let (name, job, coordinate) = (Label::new(name), None, None);
        self.definitions.push(Arc::new(Definition {
            name,
            plugin,
            role,
            schema,
            state_schema,
            job,
            empty,
            runner,
            coordinate,
            can_fail,
        }));
        self
    }

    fn just_defined(&mut self) -> &mut Definition {
        self.definitions.last_mut().and_then(Arc::get_mut).expect("nothing shares it yet")
    }

    fn note_plugin(&mut self, name: Label) {
        if !self.plugins.contains(&name) {
            self.plugins.push(name);
        }
    }
}
