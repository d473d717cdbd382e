# Debian 12 and Rust. The tests install the rest.
FROM rust:1.95-bookworm

# It spares building cargo-deny.
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/

# A copy belongs to the container's user. git would refuse a mounted checkout, which does not.
COPY . /updraft
WORKDIR /updraft
