package dev.replicheck.testkit.internal.planted;

import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.run.Run;
import dev.replicheck.testkit.internal.run.Settings;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One call of the runtime's at a site of the fault that is planted.
 *
 * @param arguments with the receiver first
 * @param count how many there have been in this run
 */
public record PlantedCall(MethodHandle real, List<@Nullable Object> arguments, int count) {
    private static final int MOST_SEEDS = 8;

    private static @Nullable PlantedFault planted;
    private static int calls;

    /** What happens in place of the call. */
    interface Effect {
        @Nullable
        Object apply(PlantedCall call) throws Throwable;
    }

    /** Runs a fault's spec until a seed fails. Returns that failure's name and message, or why there was none. */
    public static String hunt(String name) {
        PlantedFault fault = PlantedFault.valueOf(name);
        boolean struck = false;
        for (int seed = 1; seed <= MOST_SEEDS; seed++) {
            planted = fault;
            calls = 0;
            Outcome outcome = new Trial(RunSpec.generating(Plan.of(seed)), Settings.of(Map.of())).run(sim -> {
                // Spares a fault that stalls the cluster the whole of a long wait.
                Run.of(sim).ending().expectToFail(fault.invariant + " (convergence)");
                fault.spec.body.run(sim);
            });
            struck |= calls > 0;
            if (outcome.failure() != null) {
                return outcome.identity() + " in seed " + seed + ": "
                        + outcome.failure().message();
            }
        }
        return struck ? "no seed failed" : "the runtime never called " + fault.site + ": aim the fault again";
    }

    /** Links a call that {@link PlantingLoader} has rewritten. It stays the real one until one of these faults is planted. */
    public static CallSite link(
            MethodHandles.Lookup caller, String name, MethodType type, MethodHandle real, String faults)
            throws ReflectiveOperationException {
        MethodHandle around = MethodHandles.lookup()
                .findStatic(
                        PlantedCall.class,
                        "around",
                        MethodType.methodType(Object.class, List.class, MethodHandle.class, Object[].class));
        return new ConstantCallSite(
                MethodHandles.insertArguments(around, 0, List.of(faults.split(" ")), real.asFixedArity())
                        .asCollector(Object[].class, type.parameterCount())
                        .asType(type));
    }

    static @Nullable Object around(List<String> faults, MethodHandle real, Object[] arguments) throws Throwable {
        return planted != null && faults.contains(planted.name())
                ? planted.effect.apply(new PlantedCall(real, Arrays.asList(arguments), ++calls))
                : real.invokeWithArguments(arguments);
    }

    @Nullable
    Object argument(int index) {
        return arguments.get(index);
    }

    @Nullable
    Object proceed() throws Throwable {
        return real.invokeWithArguments(arguments);
    }

    @Nullable
    Object run(Runnable code) {
        code.run();
        return null;
    }
}
