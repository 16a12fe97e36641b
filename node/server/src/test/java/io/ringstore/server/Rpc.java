package io.ringstore.server;

import com.google.protobuf.Descriptors;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.ringstore.client.wire.FailureStatus;
import io.ringstore.v1.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One RPC, called by its descriptor alone. */
record Rpc(Descriptors.MethodDescriptor descriptor) {
  /** How a call ended, and its responses in text format. */
  record Ending(Status status, Reason reason, String responses) {}

  /** Every RPC of every service that the node says it has. */
  static List<Rpc> allOf(Channel admin) throws Exception {
    Rpc list =
        new Rpc(
            ((ProtoMethodDescriptorSupplier)
                    ServerReflectionGrpc.getServerReflectionInfoMethod().getSchemaDescriptor())
                .getMethodDescriptor());
    List<Rpc> all = new ArrayList<>();
    Matcher names =
        Pattern.compile("name: \"(.*)\"")
            .matcher(list.call(admin, "list_services: ''").responses());
    while (names.find()) {
      String stubs = "io." + names.group(1) + "Grpc";
      var service =
          (io.grpc.ServiceDescriptor)
              Class.forName(stubs).getMethod("getServiceDescriptor").invoke(null);
      for (MethodDescriptor<?, ?> method : service.getMethods()) {
        all.add(
            new Rpc(
                ((ProtoMethodDescriptorSupplier) method.getSchemaDescriptor())
                    .getMethodDescriptor()));
      }
    }
    return all;
  }

  String name() {
    return descriptor.getName();
  }

  boolean isPeers() {
    return descriptor.getFullName().startsWith("ringstore.peer.");
  }

  /** Sends one request. A stream that would go on is ended after its first response. */
  Ending call(Channel channel, String request) throws Exception {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(descriptor.getInputType());
    TextFormat.merge(request, message);
    ClientCall<DynamicMessage, DynamicMessage> call =
        channel.newCall(
            MethodDescriptor.newBuilder(
                    ProtoUtils.marshaller(
                        DynamicMessage.getDefaultInstance(descriptor.getInputType())),
                    ProtoUtils.marshaller(
                        DynamicMessage.getDefaultInstance(descriptor.getOutputType())))
                .setType(MethodDescriptor.MethodType.UNKNOWN)
                .setFullMethodName(descriptor.getService().getFullName() + "/" + name())
                .build(),
            CallOptions.DEFAULT);
    CompletableFuture<Ending> ending = new CompletableFuture<>();
    StringBuilder responses = new StringBuilder();
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(DynamicMessage response) {
            responses.append(TextFormat.printer().printToString(response));
            if (descriptor.isServerStreaming() && !descriptor.isClientStreaming()) {
              onClose(Status.OK, new Metadata());
            }
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            Reason reason =
                status.isOk()
                    ? null
                    : FailureStatus.fromThrowable(status.asException(trailers)).getReason();
            ending.complete(new Ending(status, reason, responses.toString()));
          }
        },
        new Metadata());
    call.request(Integer.MAX_VALUE);
    call.sendMessage(message.build());
    call.halfClose();
    try {
      return ending.get(1, TimeUnit.MINUTES);
    } finally {
      call.cancel("done", null);
    }
  }

  @Override
  public String toString() {
    return descriptor.getFullName();
  }
}
