package dev.replicheck.simnet.internal.agent;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Finds the hooks whose target this JDK lacks. */
public final class HookTargets {
    private HookTargets() {}

    public static List<String> missingIn(Hooks hooks) {
        List<String> lost = new ArrayList<>();
        for (HookMethod hook : hooks.all) {
            if (!hook.optional && !hook.owner.endsWith("*") && !hasTarget(hook)) {
                lost.add(hook.label);
            }
        }
        return lost;
    }

    private static boolean hasTarget(HookMethod hook) {
        ClassNode owner = new ClassNode();
        try {
            new ClassReader(Code.fileOf(JdkAccess.type(hook.owner.replace('/', '.')))).accept(owner, 0);
        } catch (LinkageError noSuchClass) {
            return false;
        }
        return hook.isOnAField()
                ? owner.fields.stream().anyMatch(field -> field.name.equals(hook.target))
                : owner.methods.stream()
                        .filter(method -> hook.at == Hook.At.CALL || method.instructions.size() > 0)
                        .anyMatch(method -> hook.matches(method.access, method.name, method.desc));
    }
}
