global:
  insecureFlag: false
  port: 443
labels:
  region: k8s-region
  zone: k8s-zone
vcenter:
  second:
    datacenters:
    - dc2
    password: "no"
    server: second.example.com
    user: other
  vcenter.example.com:
    datacenters:
    - dc1
    password: plain
    server: vcenter.example.com
    user: k8s@vsphere.local
