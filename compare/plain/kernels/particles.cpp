#include "compare/plain/kernels/declare.hpp"

CROSSLANE_STRUCT(crosslane::plain::Point, x, y, z, mass);
CROSSLANE_STRUCT(crosslane::plain::Force, x, y, z);
CROSSLANE_STRUCT(crosslane::plain::Particle, x, y, z, vx, vy, vz, charge, mass);

namespace crosslane::plain {
namespace {

void all_pairs(Out<Force> forces, In<Point> bodies, Value<float> softening) {
  const auto own = bodies[item()];
  Var<Force> force;
  for (const auto j : range(bodies.size())) {
    const auto other = bodies[j];
    const auto dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const auto inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
    const auto pull = other.mass * inverse * inverse * inverse;
    force.x += pull * dx;
    force.y += pull * dy;
    force.z += pull * dz;
  }
  forces[item()] = force;
}

void set_up_all_pairs(Setup& setup) {
  const int n = items_of(setup).width;
  const auto bodies = setup.input<Point>("bodies");
  const auto forces = setup.output<Force>("forces");
  setup.tolerance(forces, 1e-4 + 1e-8 * n);
  setup.cost({.operations = 20.0 * n * n, .rate_of_operations = true});
  as_kernel(setup, Kernel{"all_pairs", all_pairs}, n, forces, bodies, 0.01F);
  as_loop<loops::all_pairs>(setup, {n}, forces, bodies, n, 0.01F);
}

void neighbour_forces(Out<Force> forces, In<Point> atoms, In<int> counts, In<int> lists,
                      Value<int> n, Value<float> cutoff_squared) {
  const auto i = cast<int>(item());
  if_(i >= n, [&] { return_(); });
  const auto own = atoms[i];
  Var<Force> force;
  for (const auto k : range(counts[i])) {
    const auto other = atoms[lists[k * n + i]];
    const auto dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
    const auto r2 = dx * dx + dy * dy + dz * dz;
    if_(r2 < cutoff_squared, [&] {
      const auto s2 = 1 / r2, s6 = s2 * s2 * s2;
      const auto push = 48 * s6 * (s6 - 0.5F) * s2;
      force.x += push * dx;
      force.y += push * dy;
      force.z += push * dz;
    });
  }
  forces[i] = force;
}

constexpr int most_neighbours = 56;

/// Lists the sites of a lattice that lie within the square root of 5 of an atom's own.
int list_neighbours(Items lattice, int atom, const Array<int>& lists) {
  const auto [nx, ny, nz] = lattice;
  int count = 0;
  for (int near = 0; near < 125; ++near) {
    const int dx = near % 5 - 2, dy = near / 5 % 5 - 2, dz = near / 25 - 2;
    const int x = atom % nx + dx, y = atom / nx % ny + dy, z = atom / nx / ny + dz;
    const int squared = dx * dx + dy * dy + dz * dz;
    const bool exists = std::min({x, y, z}) >= 0 && x < nx && y < ny && z < nz;
    if (exists && squared > 0 && squared <= 5) lists(atom, count++) = (z * ny + y) * nx + x;
  }
  return count;
}

void set_up_neighbour_forces(Setup& setup) {
  const Items lattice = items_of(setup, most_neighbours);
  const int n = lattice.width * lattice.height * lattice.depth;
  const auto atoms = setup.input<Point>("atoms", n);
  const auto counts = setup.blank<int>("counts", n);
  const auto lists = setup.blank<int>("lists", Extent(n, most_neighbours));
  // In 64ths, distances are exact, and so every version sees the same atoms within the cutoff.
  const auto placed = [](int site, float jitter) {
    return (72 * site + std::floor(16 * jitter)) / 64;
  };
  for_each_index(n, [&](int i) {
    atoms[i].x = placed(i % lattice.width, atoms[i].x);
    atoms[i].y = placed(i / lattice.width % lattice.height, atoms[i].y);
    atoms[i].z = placed(i / lattice.width / lattice.height, atoms[i].z);
    counts[i] = list_neighbours(lattice, i, lists);
  });
  const auto forces = setup.output<Force>("forces", n);
  setup.tolerance(forces, 1e-4);
  as_kernel(setup, Kernel{"neighbour_forces", neighbour_forces}, in_blocks(n), forces, atoms,
            counts, lists, n, 6.25F);
  as_loop<loops::neighbour_forces>(setup, {n}, forces, atoms, counts, lists, n, 6.25F);
}

void particle_push(Out<Particle> moved, In<Particle> particles, Value<float> field,
                   Value<float> dt) {
  Var<Particle> p = particles[item()];
  const auto turn = p.charge / p.mass * field * dt;
  p.vx += turn * p.vy;
  p.vy -= turn * p.vx;
  p.x += dt * p.vx;
  p.y += dt * p.vy;
  p.z += dt * p.vz;
  moved[item()] = p;
}

void set_up_particle_push(Setup& setup) {
  const int n = items_of(setup).width;
  setup.generate_between(1, 2);
  const auto particles = setup.input<Particle>("particles");
  const auto moved = setup.output<Particle>("moved");
  as_kernel(setup, Kernel{"particle_push", particle_push}, n, moved, particles, 2.0F, 0.05F);
  as_loop<loops::particle_push>(setup, {n}, moved, particles, 2.0F, 0.05F);
}

}  // namespace

std::vector<Workload> particle_workloads() {
  return {
      {"all-pairs", set_up_all_pairs, "Each body feels the pull of all others", "30000"},
      {"neighbour-forces", set_up_neighbour_forces,
       "Lennard-Jones forces over lists of neighbours, with a cutoff, as from CUDA", "90x90x90"},
      {"particle-push", set_up_particle_push, "Moves an array of structs of eight floats", "45e5"}};
}

}  // namespace crosslane::plain
