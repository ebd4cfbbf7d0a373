package dev.replicheck.runtime.internal.schema;

import static dev.replicheck.runtime.internal.codec.Parts.put;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The declarations that one node knows, by fingerprint. An entity's blueprint has only fingerprints, so a sender first
 * tells each receiver the declarations that it <em>offers</em> and the receiver's build lacks: a worker those that it
 * has published with, and a gateway all that it has heard. Between nodes of one build there is nothing to tell.
 */
public final class Catalogue {
    /** A declaration on its way. The text for a client leaves things out, so the fingerprint does not follow from it. */
    public record Listing(int fingerprint, byte[] text) implements Writable {
        @Override
        public void write(ByteWriter out) {
            put(out, fingerprint, text);
        }

        public static Listing read(ByteReader in) {
            return new Listing(in.readInt(), in.readBytes());
        }
    }

    private final Schema own;
    private final Map<Integer, Declaration> known = new LinkedHashMap<>();
    private final Map<Integer, Declaration> offered = new LinkedHashMap<>();
    private Consumer<Declaration> onOffer = declaration -> {};

    public Catalogue(Schema own) {
        this.own = own;
        for (Declaration declaration : own.declarations()) {
            known.put(declaration.fingerprint(), declaration);
        }
        offered.putAll(known);
    }

    /** Sets who tells the present receivers of a new offer. */
    public void onOffer(Consumer<Declaration> listener) {
        onOffer = listener;
    }

    public Collection<Declaration> all() {
        return known.values();
    }

    /** Returns a declaration, or throws {@link MalformedDataException} if nobody has told of it. */
    public Declaration get(int fingerprint) {
        Declaration declaration = known.get(fingerprint);
        if (declaration == null) {
            throw new MalformedDataException(
                    "An entity names the declaration " + Integer.toHexString(fingerprint) + ", which was never sent");
        }
        return declaration;
    }

    /** Keeps a declaration that this node has made. */
    public void remember(Declaration declaration) {
        known.putIfAbsent(declaration.fingerprint(), declaration);
    }

    /** Makes sure that every receiver has a declaration before anything names it. */
    public void offer(Declaration declaration) {
        Declaration before = offered.putIfAbsent(declaration.fingerprint(), declaration);
        if (before == null) {
            known.put(declaration.fingerprint(), declaration);
            onOffer.accept(declaration);
        } else if (!before.equals(declaration)) {
            throw new IllegalStateException("Declarations of " + before.name() + " and " + declaration.name()
                    + " have the same fingerprint; rename a member of either");
        }
    }

    /** Takes what a sender tells, and returns it. */
    public List<Declaration> learn(List<Listing> listings) {
        List<Declaration> learnt = new ArrayList<>();
        for (Listing listing : listings) {
            for (Declaration declaration : SchemaText.parse(new String(listing.text(), StandardCharsets.UTF_8))) {
                known.putIfAbsent(listing.fingerprint(), declaration);
                learnt.add(declaration);
            }
        }
        return learnt;
    }

    /** Returns what to tell a new receiver, given the schema in its hello. */
    public List<Listing> missingFrom(byte[] schema, boolean client) {
        if (offered.size() == own.declarations().size() && own.ofPeer(schema) == own) {
            return List.of();
        }
        Set<Declaration> theirs = new HashSet<>(own.ofPeer(schema).declarations());
        return offered.values().stream()
                .filter(declaration -> !theirs.contains(declaration))
                .map(declaration -> listingOf(declaration, client))
                .toList();
    }

    public static Listing listingOf(Declaration declaration, boolean client) {
        String text = SchemaText.document(client ? declaration.textForClients() : declaration.toString());
        return new Listing(declaration.fingerprint(), text.getBytes(StandardCharsets.UTF_8));
    }
}
