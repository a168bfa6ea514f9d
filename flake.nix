# This flake has no lock file, and has never been built against the real nixpkgs, whose Rust must be 1.95 or later.
# `.ci/extended flake` only evaluates it against a stub.
{
  description = "Set reconciliation that resists authored items";

  inputs.nixpkgs.url = "github:NixOS/nixpkgs/nixos-unstable";

  outputs = { self, nixpkgs }:
    let
      systems = [ "x86_64-linux" "aarch64-linux" "aarch64-darwin" ];
      eachSystem = outputs: nixpkgs.lib.genAttrs systems (system: outputs nixpkgs.legacyPackages.${system});
      version = (builtins.fromTOML (builtins.readFile ./Cargo.toml)).workspace.package.version;

      rustPackage = pkgs: attributes: pkgs.rustPlatform.buildRustPackage ({
        inherit version;
        src = self;
        cargoLock.lockFile = ./Cargo.lock;
      } // attributes);

      # The oracle of the tests and the benchmarks, with its modular polynomials.
      gp = pkgs: pkgs.writeShellApplication {
        name = "gp";
        text = ''GP_DATA_DIR=${pkgs.pari-seadata-small}/share/pari exec ${pkgs.pari}/bin/gp "$@"'';
      };

      # The benchmarks and the probes run Cargo on the checkout in the working directory.
      cargoApp = pkgs: name: description: arguments:
        let
          script = pkgs.writeShellApplication {
            inherit name;
            runtimeInputs = [ pkgs.cargo pkgs.rustc pkgs.stdenv.cc pkgs.git pkgs.llvm pkgs.rsync (gp pkgs) ];
            text = ''exec cargo run ${arguments} "$@"'';
          };
        in { type = "app"; program = "${script}/bin/${name}"; meta = { inherit description; }; };
    in
    {
      packages = eachSystem (pkgs: {
        default = rustPackage pkgs {
          pname = "ecmh";
          cargoBuildFlags = [ "-p" "ecmh-cli" ];
          doCheck = false;
          meta = { license = nixpkgs.lib.licenses.mit; mainProgram = "ecmh"; };
        };
        codegen = rustPackage pkgs {
          pname = "ecmh-codegen";
          cargoBuildFlags = [ "-p" "ecmh-codegen" ];
          doCheck = false;
          meta = { license = nixpkgs.lib.licenses.mit; mainProgram = "ecmh-codegen"; };
        };
      });

      checks = eachSystem (pkgs: {
        tests = rustPackage pkgs {
          pname = "ecmh-tests";
          buildType = "debug";
          cargoTestFlags = [ "--workspace" ];
          __darwinAllowLocalNetworking = true;
        };
        format = pkgs.runCommand "ecmh-format" { nativeBuildInputs = [ pkgs.cargo pkgs.rustfmt ]; } ''
          cd ${self} && cargo fmt --all --check && touch $out
        '';
      });

      # Nixpkgs' own Rust has no further targets, so the shell takes rustup and has it fetch them.
      devShells = eachSystem (pkgs: {
        default = pkgs.mkShell {
          packages = [ pkgs.rustup (gp pkgs) pkgs.sage pkgs.llvm pkgs.maturin pkgs.nodejs pkgs.python3 pkgs.shellcheck ];
          RUSTUP_TOOLCHAIN = "stable";
          shellHook = ''
            rustup -q toolchain install stable --no-self-update \
              --target aarch64-apple-darwin,aarch64-linux-android,x86_64-unknown-linux-gnu \
              --target aarch64-unknown-none-softfloat,x86_64-unknown-none \
              --target thumbv7em-none-eabihf,wasm32-unknown-unknown
          '';
        };
      });

      apps = eachSystem (pkgs: {
        bench-run = cargoApp pkgs "bench-run" "Record a benchmark run" "--release -p ecmh-bench --features peers -- record";
        bench-report = cargoApp pkgs "bench-report" "Report on recorded runs" "--release -p ecmh-bench -- report";
        asm-report = cargoApp pkgs "asm-report" "Count the instructions of the probes" "-p asm-probes --";
      });
    };
}
