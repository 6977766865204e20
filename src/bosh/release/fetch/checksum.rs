//! The digest under a release's `sha1`.

use sha1::Sha1;
use sha2::digest::DynDigest;
use sha2::{Sha256, Sha512};

use super::FetchError;
use crate::base::hex;

#[derive(PartialEq, Eq, PartialOrd, Ord, Clone, Copy)]
enum Algorithm {
    Sha1,
    Sha256,
    Sha512,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Checksum {
    algorithm: Algorithm,
    digits: String,
}

impl Checksum {
    /// Of several digests joined by `;`, BOSH checks the strongest. A digest with no prefix is
    /// SHA-1.
    pub fn parse(written: &str) -> Result<Self, FetchError> {
        let mut known = Vec::new();
        for one in written.split(';') {
            let (name, digits) = one.trim().split_once(':').unwrap_or(("sha1", one.trim()));
            let algorithm = match name {
                "sha1" => Algorithm::Sha1,
                "sha256" => Algorithm::Sha256,
                "sha512" => Algorithm::Sha512,
                _ => continue,
            };
            let digits = digits.to_ascii_lowercase();
            known.push(Self { algorithm, digits });
        }
        let strongest = known.into_iter().max();
        strongest
            .ok_or_else(|| FetchError::permanent("its `sha1` is no sha1, sha256 or sha512 digest"))
    }

    /// Whether it has as many hexadecimal digits as its algorithm gives.
    pub fn is_well_formed(&self) -> bool {
        self.digits.len() == 2 * self.hasher().output_size()
            && self.digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    pub fn hasher(&self) -> Box<dyn DynDigest> {
        match self.algorithm {
            Algorithm::Sha1 => Box::new(Sha1::default()),
            Algorithm::Sha256 => Box::new(Sha256::default()),
            Algorithm::Sha512 => Box::new(Sha512::default()),
        }
    }

    pub fn matches(&self, mut hasher: Box<dyn DynDigest>) -> bool {
        let mut digest = vec![0; hasher.output_size()];
        hasher.finalize_into_reset(&mut digest).is_ok() && hex::encode(&digest) == self.digits
    }
}
