package dev.replicheck.ci.mutate;

import java.util.Collection;
import java.util.List;
import org.objectweb.asm.tree.MethodInsnNode;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.mutationtest.build.InterceptorParameters;
import org.pitest.mutationtest.build.InterceptorType;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.build.MutationInterceptorFactory;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.plugin.Feature;

/**
 * Leaves alone what only watches the runtime. A mutant there changes nothing that a game could see, or else misleads
 * the checkers and so is killed for nothing. PIT itself passes over the lines that call the probe or the log.
 */
public final class MutantFilter implements MutationInterceptorFactory, MutationInterceptor {
    /** Neither their bodies nor the calls to them are mutated. */
    private static final List<String> WATCHING = List.of(
            // They pass on to the probe.
            "Chunk.runHook",
            "ReplicatedField.handedOut",
            "ReplicatedField.received",
            "ReplicatedField.probe",
            "Replica.probe",
            // They show a copy or a node's tables to the checkers.
            "Replica.chunks",
            "Replica.fields",
            "Replica.node",
            "Replica.caller",
            "Replica.chosen",
            "Replica.rpcName",
            "Replica.listenerCount",
            "ReplicatedField.describe",
            "RpcRoute.clients",
            "Gateway.versionOf",
            "Gateway.count",
            "Cache.count",
            // A protocol's assertion.
            "NodeLoop.check",
            // They only describe.
            "CallHandle.toString",
            "VariableField.toString");

    /** Such as 2/5 for the second of five shares of the mutants, which are always the same. */
    private static final String[] SAMPLE =
            System.getProperty("mutate.sample", "1/1").split("/", -1);

    private ClassTree mutated;

    @Override
    public Feature provides() {
        return Feature.named("watching").withOnByDefault(false).withDescription(description());
    }

    @Override
    public String description() {
        return "Leaves the code that only watches the runtime unmutated";
    }

    @Override
    public MutationInterceptor createInterceptor(InterceptorParameters parameters) {
        return new MutantFilter();
    }

    @Override
    public InterceptorType type() {
        return InterceptorType.FILTER;
    }

    @Override
    public void begin(ClassTree type) {
        mutated = type;
    }

    @Override
    public Collection<MutationDetails> intercept(Collection<MutationDetails> mutants, Mutater mutater) {
        return mutants.stream().filter(it -> !isWatching(it) && isSampled(it)).toList();
    }

    @Override
    public void end() {}

    private boolean isWatching(MutationDetails mutant) {
        String method = mutant.getMethod().replaceAll("lambda\\$(\\w+)\\$\\d+", "$1");
        return isWatching(mutant.getClassName().asInternalName(), method)
                || (mutant.getMutator().endsWith("VoidMethodCallMutator")
                        && mutated.method(mutant.getId().getLocation())
                                        .orElseThrow()
                                        .instructions()
                                        .get(mutant.getInstructionIndex())
                                instanceof MethodInsnNode call
                        && isWatching(call.owner, call.name));
    }

    /** A field calls what it inherits under its own name. */
    private static boolean isWatching(String owner, String method) {
        String type = owner.substring(owner.lastIndexOf('/') + 1);
        return WATCHING.contains(type + "." + method)
                || (type.endsWith("Field") && WATCHING.contains("ReplicatedField." + method));
    }

    private static boolean isSampled(MutationDetails mutant) {
        String name = mutant.getClassName() + mutant.getMethod() + mutant.getMutator() + mutant.getFirstIndex();
        return Math.floorMod(name.hashCode(), Integer.parseInt(SAMPLE[1])) + 1 == Integer.parseInt(SAMPLE[0]);
    }
}
