//! Rapier's world, with the ground and the walls in it.

use crate::steps::Steps;
use rapier3d::prelude::*;
use tickscope_core::{AgentId, Contours, Level, Vec2, Vec3, math};

/// In m/s².
pub(crate) const GRAVITY: f32 = 9.81;

/// The collision groups.
pub(crate) const GROUND: Group = Group::GROUP_1;
pub(crate) const CARS: Group = Group::GROUP_2;
pub(crate) const DISCS: Group = Group::GROUP_3;

/// Walls reach this far above and below the ground, so that nothing lands on one.
const WALL_REACH: f32 = 500.0;
/// The thickness of the wall round a level.
const BORDER: f32 = 50.0;
/// A car scrapes along a wall easily, and soon stops when it slides on its roof.
const WALL_FRICTION: f32 = 0.0;
const GROUND_FRICTION: f32 = 1.0;
/// Rapier splits each step into solver passes. Each pass rounds the positions, which shows far
/// from the origin, so a short step gets fewer.
const SOLVER_PASSES_A_SECOND: f32 = 240.0;
/// The frequency of a contact's spring among fast discs, in cycles for each step. A disc asks for
/// its velocity anew on every step, and would creep through a spring that is slow to answer.
const STIFFNESS: f32 = 12.0;
/// Above the top speed that any body can be given.
const SPEED_LIMIT: f32 = 1e6;

pub(crate) struct Space {
    pub(crate) world: PhysicsWorld,
    walls: Vec<ColliderHandle>,
    /// The fingerprint of the level that the walls came from.
    level: Option<u64>,
}

/// Makes a collider a member of `group` that collides with all but `ignores`.
pub(crate) fn member(group: Group, ignores: Group) -> InteractionGroups {
    InteractionGroups::all().with_memberships(group).with_filter(!ignores)
}

/// The agent that a collider belongs to; `None` for the ground and the walls.
pub(crate) fn owner(collider: &Collider) -> Option<AgentId> {
    collider.parent().map(|_| AgentId(collider.user_data as u64))
}

/// Carries a command's move over to rapier, and leaves a body that was not moved alone.
pub(crate) fn move_to(body: &mut RigidBody, pos: Vec3) {
    if body.translation() != pos {
        body.set_translation(pos, true);
    }
}

/// A thin panel just behind each edge. A thicker one would stick out of a sharp corner.
fn panels(area: &Contours, is_solid: bool) -> SharedShape {
    let half_thickness = area.snap().weld();
    let panel = |&[from, to]: &[Vec2; 2]| {
        let (along, length) = (to - from).normalize_and_length();
        let behind = along.perp() * if is_solid { half_thickness } else { -half_thickness };
        let half_turn = math::direction(math::angle_of(along) / 2.0);
        let turn = Rotation::from_xyzw(0.0, 0.0, half_turn.y, half_turn.x);
        let pose = Pose::from_parts((from.midpoint(to) + behind).extend(0.0), turn);
        (pose, SharedShape::cuboid(length / 2.0, half_thickness, WALL_REACH))
    };
    SharedShape::compound(area.edges().iter().map(panel).collect())
}

impl Default for Space {
    fn default() -> Self {
        let mut world = PhysicsWorld { gravity: Vec3::NEG_Z * GRAVITY, ..PhysicsWorld::default() };
        world.integration_parameters.normalized_max_linear_velocity = SPEED_LIMIT;
        let ground = ColliderBuilder::new(SharedShape::halfspace(Vec3::Z))
            .friction(GROUND_FRICTION)
            .collision_groups(member(GROUND, DISCS));
        world.insert_collider(ground, None);
        Self { world, walls: Vec::new(), level: None }
    }
}

impl Clone for Space {
    /// The pipelines hold only scratch memory, so fresh ones go on with the same bits.
    fn clone(&self) -> Self {
        let world = PhysicsWorld {
            gravity: self.world.gravity,
            integration_parameters: self.world.integration_parameters,
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            ..PhysicsWorld::default()
        };
        Self { world, walls: self.walls.clone(), level: self.level }
    }
}

impl Space {
    /// Builds the walls anew if the level has changed.
    pub(crate) fn match_walls(&mut self, level: &Level) {
        if self.level.replace(level.fingerprint()) == Some(level.fingerprint()) {
            return;
        }
        for wall in self.walls.drain(..) {
            self.world.remove_collider(wall);
        }
        let rects = level.wall_rects(BORDER).into_iter().map(|rect| {
            let half = (rect.max - rect.min) / 2.0;
            ColliderBuilder::cuboid(half.x, half.y, WALL_REACH)
                .translation((rect.min + half).extend(0.0))
        });
        let edges = level.wall_contours().map(|(area, is_solid)| {
            let make = || panels(area, is_solid);
            // A terrain's edges are many, and stay when a door shuts.
            ColliderBuilder::new(if is_solid {
                make()
            } else {
                (*level.cached_for_terrain([0; 2], make)).clone()
            })
        });
        for wall in rects.chain(edges) {
            let groups = member(!(GROUND | CARS | DISCS), Group::NONE);
            let wall = wall.friction(WALL_FRICTION).collision_groups(groups);
            self.walls.push(self.world.insert_collider(wall, None));
        }
    }

    pub(crate) fn insert(
        &mut self,
        id: AgentId,
        body: RigidBodyBuilder,
        collider: ColliderBuilder,
    ) -> RigidBodyHandle {
        self.world.insert(body.can_sleep(false), collider.user_data(id.0.into())).0
    }

    pub(crate) fn step(&mut self, Steps { dt, are_for_discs, .. }: Steps) {
        let (parameters, usual) =
            (&mut self.world.integration_parameters, IntegrationParameters::default());
        let stiff =
            SpringCoefficients { natural_frequency: STIFFNESS / dt, ..usual.contact_softness };
        (parameters.contact_softness, parameters.static_contact_softness) = match are_for_discs {
            true => (stiff, stiff),
            false => (usual.contact_softness, usual.static_contact_softness),
        };
        let speed_up = if are_for_discs { usual.dt / dt } else { 1.0 };
        parameters.normalized_max_corrective_velocity =
            usual.normalized_max_corrective_velocity * speed_up;
        parameters.dt = dt;
        parameters.num_solver_iterations = (dt * SOLVER_PASSES_A_SECOND).round().max(1.0) as usize;
        self.world.step();
    }
}
