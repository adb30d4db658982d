ComputeRegionNetworkEndpointGroup/private-service-connection-region-network-endpoint-group:
  invalid: the range of one of its subnets has bits set beyond its prefix
  refusal: Invalid IPCidrRange
