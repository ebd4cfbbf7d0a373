package dev.replicheck.runtime;

/**
 * A client's request to be let in. Its text form leaves the credentials out.
 *
 * @param player the name that the client claims, which nobody has checked yet
 * @param credentials what the client offers as proof, such as a ticket from your account service; empty if it has none
 * @param address the IP address that it connects from, which behind a proxy is the proxy's; in a simulation, its host
 */
public record Login(String player, String credentials, String address) {
    /** The most that credentials may take in UTF-8. */
    public static final int MAX_CREDENTIAL_BYTES = 16_384;

    @Override
    public String toString() {
        return "the login of " + player + " from " + address;
    }
}
