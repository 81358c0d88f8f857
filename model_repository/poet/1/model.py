from lianzi.triton.models import PoetModel

TritonPythonModel = PoetModel
