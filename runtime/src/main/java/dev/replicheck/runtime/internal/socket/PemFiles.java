package dev.replicheck.runtime.internal.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Reads certificates and keys at the start, so that a mistake is named there and not as a failed handshake later. */
final class PemFiles {
    private PemFiles() {}

    static List<X509Certificate> certificates(Path file) {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            for (byte[] block : blocks(file, "CERTIFICATE")) {
                certificates.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
            }
        } catch (CertificateException e) {
            throw new IllegalArgumentException(file + " holds a damaged certificate: " + e.getMessage(), e);
        }
        if (certificates.isEmpty()) {
            throw new IllegalArgumentException(
                    file + " holds no certificate: it needs a line -----BEGIN CERTIFICATE-----");
        }
        return certificates;
    }

    /** Reads the key that belongs to a certificate. */
    static PrivateKey key(Path file, X509Certificate certificate) {
        List<byte[]> blocks = blocks(file, "PRIVATE KEY");
        if (blocks.isEmpty()) {
            throw new IllegalArgumentException(
                    file + " has no line -----BEGIN PRIVATE KEY-----. Convert a key of another "
                            + "kind, or one with a password, with: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
        }
        PublicKey half = certificate.getPublicKey();
        String mismatch = file + " is not the key of the first certificate, " + certificate.getSubjectX500Principal();
        try {
            PrivateKey key =
                    KeyFactory.getInstance(half.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(blocks.get(0)));
            if (!arePair(key, half)) {
                throw new IllegalArgumentException(mismatch);
            }
            return key;
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(mismatch, e);
        }
    }

    private static boolean arePair(PrivateKey key, PublicKey half) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (half.getAlgorithm()) {
                    case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> half.getAlgorithm();
                });
        signature.initSign(key);
        signature.update((byte) 1);
        byte[] signed = signature.sign();
        signature.initVerify(half);
        signature.update((byte) 1);
        return signature.verify(signed);
    }

    private static List<byte[]> blocks(Path file, String label) {
        try {
            return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END " + label + "-----")
                    .matcher(Files.readString(file, ISO_8859_1))
                    .results()
                    .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file.toAbsolutePath() + ": " + e, e);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + " is damaged: " + e.getMessage(), e);
        }
    }
}
