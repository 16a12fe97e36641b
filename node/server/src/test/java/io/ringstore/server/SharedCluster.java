package io.ringstore.server;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Gives one cluster of three to all tests that stop no node. Each uses tables of its own. */
final class SharedCluster extends TypeBasedParameterResolver<TestCluster> {
  @Override
  public TestCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(
            SharedCluster.class,
            key -> {
              TestCluster cluster = new TestCluster();
              cluster.foundThree();
              return cluster;
            },
            TestCluster.class);
  }
}
