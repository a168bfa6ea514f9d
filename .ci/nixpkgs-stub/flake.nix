# Just enough of the shape of nixpkgs for our flake's outputs to evaluate offline. Nothing here can be built.
{
  outputs = _:
    let
      genAttrs = names: value: builtins.listToAttrs (map (name: { inherit name; value = value name; }) names);
      packagesFor = system:
        let
          # Forces the attributes, so that a misspelt package or a missing file is an error.
          stub = name: attributes: derivation {
            inherit name system;
            builder = "/bin/false";
            attributes = builtins.toJSON attributes;
          };
        in
        genAttrs [
          "cargo" "git" "llvm" "maturin" "nodejs" "pari" "pari-seadata-small" "python3" "rsync" "rustc" "rustfmt" "rustup"
          "sage" "shellcheck"
        ] (name: stub name { })
        // {
          stdenv.cc = stub "cc" { };
          mkShell = stub "shell";
          runCommand = name: attributes: script: stub name (attributes // { inherit script; });
          rustPlatform.buildRustPackage = attributes: stub attributes.pname attributes;
          writeShellApplication = attributes: stub attributes.name attributes;
        };
    in
    {
      lib = { inherit genAttrs; licenses.mit = "mit"; };
      legacyPackages = genAttrs [ "x86_64-linux" "aarch64-linux" "aarch64-darwin" ] packagesFor;
    };
}
