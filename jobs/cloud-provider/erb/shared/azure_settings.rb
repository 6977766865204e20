# Azure's settings, from the typed properties. It needs escape.rb.
azure_settings = lambda do
  own = p("cloud-provider.azure")
  properties = {
    "cloud" => "cloud",
    "tenantId" => "tenant-id",
    "subscriptionId" => "subscription-id",
    "aadClientId" => "service-principal-id",
    "aadClientSecret" => "service-principal-secret",
    "userAssignedIdentityID" => "user-assigned-identity-id",
    "resourceGroup" => "resource-group-name",
    "location" => "location",
    "vnetName" => "vnet-name",
    "vnetResourceGroup" => "vnet-resource-group-name",
    "subnetName" => "subnet-name",
    "securityGroupName" => "network-security-group-name",
    "routeTableName" => "route-table-name",
    "primaryAvailabilitySetName" => "availability-set",
    "vmType" => "vm-type"
  }
  settings = {}
  properties.each do |key, property|
    settings[key] = escape.text(own[property]) unless own[property].nil?
  end
  settings["useManagedIdentityExtension"] = own["use-managed-identity"]
  settings["useInstanceMetadata"] = true
  settings
end
