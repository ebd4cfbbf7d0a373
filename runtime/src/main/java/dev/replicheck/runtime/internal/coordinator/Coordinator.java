package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.Cores;
import dev.replicheck.runtime.internal.link.BaseNode;
import dev.replicheck.runtime.internal.link.Credentials;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.store.Store;
import dev.replicheck.runtime.store.StoredDirectory;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the directory and then serves it. If the store says that a later reading has fenced this one, it reads again. */
public final class Coordinator extends BaseNode {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    private final Credentials credentials;
    private @Nullable Term term;

    public Coordinator(Game game, NodeEnvironment environment, String secret) {
        super(environment);
        credentials = new Credentials(loop(), Cores.of(game).schema(), secret);
    }

    @Override
    public @Nullable String pendingWork() {
        return term == null ? "the store to open the directory" : term.pendingWork();
    }

    @Override
    protected void begin() {
        switchboard()
                .listen(peer -> credentials.challenge(peer, hello -> {
                    if (term == null) {
                        peer.refuse("The coordinator is reading its directory", false);
                    } else {
                        term.admit(peer, hello);
                    }
                }));
        switchboard().everyBeat(() -> {
            if (term != null) {
                term.beat();
            }
        });
        openTerm();
    }

    @Override
    protected void count(Map<String, Integer> sizes) {
        if (term != null) {
            term.count(sizes);
        }
    }

    private void openTerm() {
        new StoreRequest<StoredDirectory>(
                        loop(),
                        "open the directory",
                        Store::openDirectory,
                        stored -> loop().guard(
                                        "reading the directory", () -> term = new Term(loop(), stored, this::onFenced)))
                .lastAnswerOnly()
                .attempt();
    }

    private void onFenced() {
        LOG.warn("{} reads the directory again, since it has been opened by another request", loop().name());
        term = null;
        switchboard().closeAll();
        openTerm();
    }
}
