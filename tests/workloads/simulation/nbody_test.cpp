#include <cmath>

#include "tests/workloads/job.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/simulation/nbody/data.hpp"
#include "workloads/simulation/particles.hpp"

namespace crosslane::workloads {
namespace {

using doctest::Approx;
using doctest::Contains;
using testing::for_each_device;

TEST_CASE_FIXTURE(Workbench, "nbody keeps the last, partial tile") {
  std::string table;
  for (int x = 0; x <= 256; ++x) table += std::to_string(x) + " 0 0 0 0 0 1\n";
  const Job job{"nbody", {file(table)}, {{"dt", "1"}}};
  for_each_device([&](const Device& device) {
    CHECK(field<std::int64_t>(solve(job, device), "bodies") == 257);
    const std::vector<double> after = numbers();
    CHECK(distance({after[3], after[255 * 7 + 3], after[128 * 7 + 3]},
                   {1.6410354363, -0.6410201775, 0}) < 1e-10);
    CHECK(after[0] == after[3]);
    CHECK(take_warnings() == Contains("energy drifted"));
  });
}

TEST_CASE_FIXTURE(Workbench, "nbody in f32 follows an orbit in SI units") {
  const Job job{"nbody",
                {file("name,M [kg],X [m],y,z,vx,vy,vz\nSun,2e30,0,0,0,0,0,0\n"
                      "Earth,6e24,1.5e11,0,0,0,29831.3,0\n")},
                {{"gravity", "6.6743e-11"}, {"dt", "315936"}, {"steps", "25"}},
                "",
                Precision::f32};
  for_each_device([&](const Device& device) {
    const Result result = solve(job, device);
    CHECK(field<double>(result, "energy_before") == Approx(-2.66972e33).epsilon(1e-4));
    CHECK(field<double>(result, "energy_after") == Approx(-2.66972e33).epsilon(5e-3));
    const std::vector<double> after = numbers();
    CHECK(distance({after[7], after[8]}, {0, 1.5e11}) < 1.2e10);
    CHECK(contents("out.csv").starts_with("x,y,z,vx,vy,vz,mass\n"));
    CHECK(take_warnings() == "");
  });
}

TEST_CASE_FIXTURE(Workbench, "leapfrog is of the second order, and retraces its steps") {
  // Two unit masses that are 2 apart circle at a speed of 1/2, so after 2 they have turned by 1.
  const std::string pair = file("1 0 0 0 0.5 0 1\n-1 0 0 0 -0.5 0 1\n");
  for_each_device([&](const Device& device) {
    const auto leap = [&](const std::string& from, const char* dt, const char* steps) {
      solve({"nbody", {from}, {{"integrator", "leapfrog"}, {"dt", dt}, {"steps", steps}}}, device);
      const std::vector<double> after = numbers();
      return std::vector(after.begin(), after.begin() + 2);
    };
    const std::vector right{std::cos(1.0), std::sin(1.0)};
    const double coarse = distance(leap(pair, "0.5", "4"), right);
    const double fine = distance(leap(pair, "0.25", "8"), right);
    CHECK(coarse / fine == Approx(4).epsilon(0.03));
    CHECK(distance(leap(path("out.csv"), "-0.25", "8"), {1, 0}) < 1e-14);
  });
}

TEST_CASE_FIXTURE(Workbench, "nbody in f32 takes masses that f32 cannot hold") {
  const Job job{"nbody",
                {file("0 0 0 0 0 0 1e42\n1e21 0 0 0 0 0 1e42\n")},
                {{"gravity", "1e-10"}, {"dt", "1e10"}},
                "",
                Precision::f32};
  solve(job, testing::devices().front());
  const std::vector<double> after = numbers();
  CHECK(distance({after[3], after[10], after[13] / 1e42}, {1, -1, 1}) < 1e-6);
}

TEST_CASE_FIXTURE(Workbench,
                  "nbody in f32 loses neither a light body nor a close pair in silence") {
  const auto solve_in_f32 = [&](const char* table) {
    solve({"nbody", {file(table)}, {{"steps", "0"}}, "", Precision::f32},
          testing::devices().front());
    return take_warnings();
  };
  CHECK(solve_in_f32("0 0 0 0 0 0 1e30\n0 0 0 0 0 0 1\n1 0 0 0 0 0 1e-20\n") ==
        Contains("mass in row 3"));
  CHECK(numbers().back() == 1e-20);
  CHECK(solve_in_f32("1e9 0 0 0 0 0 1\n0 0 0 0 0 0 1\n1000000001 0 0 0 0 0 1\n") ==
        Contains("rows 1 and 3 in one place"));
}

TEST_CASE_FIXTURE(Workbench, "nbody takes f64 for an f32 file whose lightest body would not pull") {
  // The heavy body is too far away to pull either of the others much.
  const std::vector<float> bodies{0, 0, 0,      0, 0,     0, 1e-10F, 1, 0, 0,    0,
                                  0, 0, 1e-10F, 0, 1e25F, 0, 0,      0, 0, 1e30F};
  io::write_array<float>(path("in.npy"), bodies, {3, 7});
  solve({"nbody", {path("in.npy")}, {{"dt", "1"}}}, testing::devices().front());
  CHECK(numbers()[3] * 1e10 == Approx(1));
  CHECK(take_warnings() == Contains("f64 is used instead"));
}

TEST_CASE_FIXTURE(Workbench, "a header of particles is understood or refused, never ignored") {
  const std::vector<double> right{1, 2, 3, 4, 5, 6, 100};
  const auto read = [&](const std::string& text, const std::string& columns = "") {
    std::vector<double> row;
    append_row(row,
               simulation::particles_of(io::read_table(file(text), {}, warnings), columns, warnings)
                   .at(0));
    return row;
  };
  for (const char* header : {"mass_kg,x_m,y_m,z_m,vx_ms,vy_ms,vz_ms",
                             "M,Pos X,Pos Y,Pos Z,v_x,v_y,v_z", "# m rx ry rz u v w"}) {
    CHECK(read(header + std::string("\n100,1,2,3,4,5,6\n")) == right);
  }
  CHECK(read("# a cluster of total mass 100\n1 2 3 4 5 6 100\n") == right);
  CHECK(read("a,b,c,d,e,f,g\n100,1,2,3,4,5,6\n", "m,x,y,z,vx,vy,vz") == right);
  CHECK(take_warnings() == "");
  CHECK(read("# this comment happens to have seven words\n1 2 3 4 5 6 100\n") == right);
  CHECK(take_warnings() == Contains("--columns"));
  for (const char* above :
       {"a b c d e f g", "m x y z px py pz", "m x_a x_b z vx vy vz", "mass position velocity",
        "# columns: m x y z vx vy vz", "# m x y z vx vy vz\n# written in 2020"}) {
    for (const char* workload : {"nbody", "gas"}) {
      INFO(doctest::String(above));
      CHECK(refusal_of({workload, {file(above + std::string("\n100 1 2 3 4 5 6\n"))}}) ==
            Contains("--columns"));
    }
  }
}

TEST_CASE_FIXTURE(Workbench, "bodies in one place do not pull each other") {
  const std::string bodies = file("0 0 0 0 0 0 1\n0 0 0 0 0 0 2\n4 0 0 0 0 0 1\n");
  for_each_device([&](const Device& device) {
    for (const auto& [softening, reach] : {std::pair{"0", 4.0}, {"1e-200", 4}, {"3", 5}}) {
      const Result result =
          solve({"nbody", {bodies}, {{"dt", "1"}, {"softening", softening}}}, device);
      CHECK(field<double>(result, "energy_before") == Approx(-3 / reach));
      CHECK(numbers()[3] == Approx(4 / std::pow(reach, 3)));
    }
  });
}

TEST_CASE_FIXTURE(Workbench, "nbody of no bodies gives an empty table") {
  for_each_device([&](const Device& device) {
    const Result result = solve({"nbody", {file("x,y,z,vx,vy,vz,mass\n")}}, device);
    CHECK(field<std::int64_t>(result, "bodies") == 0);
    CHECK(contents("out.csv") == "x,y,z,vx,vy,vz,mass\n");
  });
}

TEST_CASE_FIXTURE(Workbench, "nbody's step keeps its bound, however it is tuned") {
  const auto problem = Job{"nbody", {}, {{"softening", "0.01"}}, "531"}.load(warnings);
  const auto check = [&](const Device& device) { CHECK(measure(*problem, device).passed()); };
  for_each_device({.math = Math::fast}, check);
  for_each_device({.tunables = {{"nbody.group_size", 32}, {"items_x", 2}, {"staged_turns", 64}}},
                  check);

  Progress progress;
  problem->serial_step(progress);
  CHECK(problem->check(Rounding::defined).passed());
  std::any_cast<nbody::Data<float>>(problem->plain_data()).accelerations[530].z *= 1.01F;
  CHECK_FALSE(problem->check(Rounding::defined).passed());
}

TEST_CASE_FIXTURE(Workbench, "a Plummer sphere has an energy near -1/4") {
  const Device& device = testing::devices().front();
  const Result made = solve({"nbody", {}, {{"steps", "0"}}, "1000"}, device);
  CHECK(std::abs(field<double>(made, "energy_before") + 0.25) < 0.03);
  const std::string real = io::corpus_file("particles/plummer_1k.txt");
  if (real.empty()) return;
  const Result read = solve({"nbody", {real}, {{"columns", "_,m,x,y,z,vx,vy,vz"}}}, device);
  CHECK(std::abs(field<double>(read, "energy_before") + 0.25) < 0.01);
}

TEST_CASE_FIXTURE(Workbench, "nbody says what is wrong with its columns") {
  const auto refused = [&](const char* table, const Options::Values& options = {}) {
    return refusal_of({"nbody", {file(table)}, options});
  };
  const char* const eight = "0 1 2 3 4 5 6 7\n";
  CHECK(refused(eight) == Contains("7 columns"));
  CHECK(refused(eight, {{"columns", "m,x,y,z,vx,vy,vz"}}) == Contains("has 8"));
  CHECK(refused(eight, {{"columns", "_,_,x,y,z,vx,vy,vz"}}) == Contains("lacks mass"));
  CHECK(refused(eight, {{"columns", "x,m,x,y,z,vx,vy,vz"}}) == Contains("x twice"));
  CHECK(refused(eight, {{"columns", "id,m,x,y,z,vx,vy,vz"}}) == Contains("'id'"));
  for (const char* workload : {"nbody", "gas"}) {
    CHECK(refusal_of({workload, {}, {{"columns", "m,x,y,z,vx,vy,vz"}}}) == Contains("for a file"));
  }
  CHECK(refused("weight,x,y,z,vx,vy,vz\n1,2,3,4,5,6,7\n") == Contains("header lacks mass"));
  CHECK(refused("1 2 3 4 5 6 7\n1 nan 3 4 5 6 7\n") == Contains("row 2 has y"));
  CHECK(refused("1 2 3 4 5 6 7\n", {{"softening", "-1"}}) == Contains("--softening"));
}

}  // namespace
}  // namespace crosslane::workloads
