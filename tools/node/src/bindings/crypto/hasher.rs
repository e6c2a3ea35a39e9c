//! Hash functions and their HMACs, chosen by name.

use hmac::{KeyInit, SimpleHmac};
use sha2::digest::{FixedOutput, Update};

/// More than any [`Hasher`] takes.
pub(super) const STATE_BYTES: usize = 768;

pub(super) trait Hasher: Send {
    fn absorb(&mut self, bytes: &[u8]);
    fn fork(&self) -> Box<dyn Hasher>;
    /// The digest of what has been absorbed so far.
    fn digest(&self) -> Vec<u8>;
}

impl<T: Update + FixedOutput + Clone + Send + 'static> Hasher for T {
    fn absorb(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn fork(&self) -> Box<dyn Hasher> {
        const { assert!(size_of::<T>() <= STATE_BYTES) };
        Box::new(self.clone())
    }

    fn digest(&self) -> Vec<u8> {
        self.clone().finalize_fixed().to_vec()
    }
}

/// Makes a hash, or an HMAC if there is a key.
type Start = fn(Option<&[u8]>) -> Box<dyn Hasher>;

macro_rules! algorithms {
    ($($name:literal => $hash:ty,)*) => {
        pub(super) static ALGORITHMS: &[(&str, Start)] = &[$(($name, |key| match key {
            Some(key) => Box::new(SimpleHmac::<$hash>::new_from_slice(key).expect("any key will do")),
            None => Box::new(<$hash>::default()),
        })),*];
    };
}

algorithms! {
    "md5" => md5::Md5,
    "sha1" => sha1::Sha1,
    "sha224" => sha2::Sha224,
    "sha256" => sha2::Sha256,
    "sha3-224" => sha3::Sha3_224,
    "sha3-256" => sha3::Sha3_256,
    "sha3-384" => sha3::Sha3_384,
    "sha3-512" => sha3::Sha3_512,
    "sha384" => sha2::Sha384,
    "sha512" => sha2::Sha512,
    "sha512-224" => sha2::Sha512_224,
    "sha512-256" => sha2::Sha512_256,
}

/// PBKDF2 (RFC 8018, 5.2), in a form that can be interrupted.
pub(super) struct Pbkdf2 {
    keyed: Box<dyn Hasher>,
    salted: Box<dyn Hasher>,
    iterations: usize,
}

impl Pbkdf2 {
    pub(super) fn new(keyed: Box<dyn Hasher>, salt: &[u8], iterations: usize) -> Self {
        let mut salted = keyed.fork();
        salted.absorb(salt);
        Self { keyed, salted, iterations }
    }

    /// Fills `key`, which is zeroed, and calls `pause` at each iteration.
    pub(super) fn derive<E>(
        &self,
        key: &mut [u8],
        mut pause: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        let width = self.keyed.digest().len();
        for (number, block) in (1u32..).zip(key.chunks_mut(width)) {
            let mut link = number.to_be_bytes().to_vec();
            for iteration in 0..self.iterations {
                let mut mac = if iteration == 0 { &self.salted } else { &self.keyed }.fork();
                mac.absorb(&link);
                link = mac.digest();
                block.iter_mut().zip(&link).for_each(|(sum, byte)| *sum ^= byte);
                pause()?;
            }
        }
        Ok(())
    }
}
