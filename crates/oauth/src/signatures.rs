//! Makes `jsonwebtoken` check signatures with `ring`, which TLS already depends on.

use jsonwebtoken::{
    Algorithm, DecodingKey, DecodingKeyKind,
    crypto::{CryptoProvider, JwtVerifier, KeyUtils},
    errors::ErrorKind,
    signature::{Error, Verifier},
};
use ring::signature::{
    self as schemes, RsaParameters, RsaPublicKeyComponents, UnparsedPublicKey,
    VerificationAlgorithm,
};

static RING: CryptoProvider = CryptoProvider {
    signer_factory: |_, _| Err(ErrorKind::UnsupportedAlgorithm.into()),
    verifier_factory: |&algorithm, key| Ok(Box::new(RingVerifier { algorithm, key: key.clone() })),
    key_utils: KeyUtils::new_unimplemented(),
};

/// Installs the provider. If an embedding program has already installed its own, that one is used.
pub(crate) fn install() {
    RING.install_default().ok();
}

struct RingVerifier {
    algorithm: Algorithm,
    key: DecodingKey,
}

impl JwtVerifier for RingVerifier {
    fn algorithm(&self) -> Algorithm {
        self.algorithm
    }
}

impl Verifier<Vec<u8>> for RingVerifier {
    fn verify(&self, message: &[u8], signature: &Vec<u8>) -> Result<(), Error> {
        let outcome = match self.key.kind() {
            DecodingKeyKind::RsaModulusExponent { n, e } => {
                rsa_scheme(self.algorithm).map(|scheme| {
                    // Some issuers publish the modulus with a zero in front, which `ring` refuses.
                    let n = n.strip_prefix(&[0]).unwrap_or(n);
                    RsaPublicKeyComponents { n, e: e.as_slice() }.verify(scheme, message, signature)
                })
            }
            DecodingKeyKind::SecretOrDer(point) => curve_scheme(self.algorithm)
                .map(|scheme| UnparsedPublicKey::new(scheme, point).verify(message, signature)),
        };
        outcome.and_then(Result::ok).ok_or_else(Error::new)
    }
}

fn rsa_scheme(algorithm: Algorithm) -> Option<&'static RsaParameters> {
    match algorithm {
        Algorithm::RS256 => Some(&schemes::RSA_PKCS1_2048_8192_SHA256),
        Algorithm::RS384 => Some(&schemes::RSA_PKCS1_2048_8192_SHA384),
        Algorithm::RS512 => Some(&schemes::RSA_PKCS1_2048_8192_SHA512),
        Algorithm::PS256 => Some(&schemes::RSA_PSS_2048_8192_SHA256),
        Algorithm::PS384 => Some(&schemes::RSA_PSS_2048_8192_SHA384),
        Algorithm::PS512 => Some(&schemes::RSA_PSS_2048_8192_SHA512),
        _ => None,
    }
}

fn curve_scheme(algorithm: Algorithm) -> Option<&'static dyn VerificationAlgorithm> {
    match algorithm {
        Algorithm::ES256 => Some(&schemes::ECDSA_P256_SHA256_FIXED),
        Algorithm::ES384 => Some(&schemes::ECDSA_P384_SHA384_FIXED),
        Algorithm::EdDSA => Some(&schemes::ED25519),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use jsonwebtoken::{crypto::verify, jwk::JwkSet};
    use serde_json::Value;

    use super::*;

    /// Each signature was made over the word `message` by Node's `crypto.sign`.
    #[test]
    fn signatures_of_every_algorithm_pass_only_for_their_own_message() {
        install();
        let made: Value = serde_json::from_str(include_str!("signatures.json")).unwrap();
        let keys: JwkSet = serde_json::from_value(made.clone()).unwrap();
        for (name, signature) in made["signatures"].as_object().unwrap() {
            let key = keys.find(name).or(keys.find("RSA")).unwrap();
            let key = DecodingKey::from_jwk(key).unwrap();
            let signature = signature.as_str().unwrap();
            let passes = |message| verify(signature, message, &key, name.parse().unwrap()).unwrap();
            assert!(passes(b"message") && !passes(b"massage"), "{name}");
        }
    }
}
