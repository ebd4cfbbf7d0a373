package dev.replicheck.runtime.internal.handover;

import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.wire.HandoverState.FormerDeclaration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A call names its RPC as the authority that its caller last heard from declares it. In a deploy, the entity can reach a
 * worker that has never met that build before the call does. So an entity takes its former declarations along, for as
 * long as a caller can have missed the change and still be repeating its call.
 *
 * <p>That is measured on each worker's own clock, and travels as the time left. Ticks would not do: a deploy can skip them.
 */
final class FormerDeclarations {
    private static final long KEPT_NANOS = Duration.ofMinutes(2).toNanos();

    private FormerDeclarations() {}

    /** Returns those that are still needed, with times that count from now. */
    static List<FormerDeclaration> toShip(List<FormerDeclaration> held, long now) {
        List<FormerDeclaration> needed = new ArrayList<>();
        for (FormerDeclaration former : held) {
            if (former.until() > now) {
                needed.add(new FormerDeclaration(former.listing(), former.until() - now));
            }
        }
        return needed;
    }

    /** Teaches a new authority those that came with the entity, and returns them with those that it has just replaced. */
    static List<FormerDeclaration> takeOver(
            List<FormerDeclaration> carried,
            List<Declaration> replaced,
            List<Declaration> present,
            Catalogue catalogue,
            long now) {
        if (carried.isEmpty() && present.containsAll(replaced)) {
            return List.of();
        }
        Map<Integer, FormerDeclaration> kept = new LinkedHashMap<>();
        for (FormerDeclaration former : carried) {
            kept.put(former.listing().fingerprint(), new FormerDeclaration(former.listing(), now + former.until()));
        }
        catalogue.learn(kept.values().stream().map(FormerDeclaration::listing).toList());
        for (Declaration declaration : replaced) {
            if (!present.contains(declaration)) {
                long until = now + KEPT_NANOS;
                kept.put(
                        declaration.fingerprint(),
                        new FormerDeclaration(Catalogue.listingOf(declaration, false), until));
            }
        }
        return List.copyOf(kept.values());
    }
}
